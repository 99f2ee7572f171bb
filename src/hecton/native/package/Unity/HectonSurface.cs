using UnityEngine;

namespace Hecton
{
    /// <summary>The water's surface, at this height.</summary>
    public sealed class HectonSurface : HectonMember
    {
        [Tooltip("How far a creature can see in clear water, in metres.")] public float visibility = 45;
        [Tooltip("The depth at which half the daylight is left.")] public float twilight = 35;

        public override Status Place(World world, uint index)
        {
            return world.SetWater(transform.position.ToHecton(), visibility, twilight);
        }
    }
}
