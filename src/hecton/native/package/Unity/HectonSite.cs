using UnityEngine;

namespace Hecton
{
    /// <summary>A lair that hunters come from, a place where grazers feed, or a refuge for a target in trouble.</summary>
    public sealed class HectonSite : HectonMember
    {
        public SiteKind kind = SiteKind.Lair;

        public override Status Place(World world, uint index)
        {
            return world.SetSite(index, kind, transform.position.ToHecton());
        }
    }
}
