using UnityEngine;

namespace Hecton
{
    /// <summary>Something that is in a world from its start. Put it anywhere under a HectonWorld.</summary>
    public abstract class HectonMember : MonoBehaviour
    {
        /// <param name="index">How many of its own class come before it in the hierarchy.</param>
        public abstract Status Place(World world, uint index);
    }
}
