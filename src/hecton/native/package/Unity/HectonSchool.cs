using UnityEngine;

namespace Hecton
{
    /// <summary>A school that lives round this point. HectonFish draws it.</summary>
    public sealed class HectonSchool : HectonMember
    {
        public float fish = 400, spread = 4;
        [Tooltip("Below this quality, it is left out."), Range(0, 1)] public float fromQuality;

        public override Status Place(World world, uint index)
        {
            return world.SetSchool(index, transform.position.ToHecton(), fish, spread, fromQuality);
        }
    }
}
