using UnityEngine;

namespace Hecton
{
    /// <summary>The home of one creature.</summary>
    public sealed class HectonResident : HectonMember
    {
        [Tooltip("Its id in species.toml.")] public uint species = 1;
        [Tooltip("Below this quality, it lies dormant."), Range(0, 1)] public float fromQuality;

        public override Status Place(World world, uint index)
        {
            return world.Spawn(species, transform.position.ToHecton(), fromQuality, 0);
        }
    }
}
