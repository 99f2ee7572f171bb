using UnityEngine;

namespace Hecton
{
    /// <summary>Shows each creature's path, senses, memories and intent in the Scene view, while playing.</summary>
    [RequireComponent(typeof(HectonWorld))]
    public sealed class HectonGizmos : MonoBehaviour, Sketch.IPen
    {
        public Sketch.Layers all = Sketch.Layers.Paths | Sketch.Layers.Intents;
        [Tooltip("More, for the creature that is selected.")] public Sketch.Layers selected = Sketch.Layers.Senses | Sketch.Layers.Memories | Sketch.Layers.Why;

#if UNITY_EDITOR
        readonly Sketch sketch = new Sketch();

        void OnDrawGizmos()
        {
            HectonWorld host = GetComponent<HectonWorld>();
            Transform picked = UnityEditor.Selection.activeTransform;
            for (int index = 0; host.World != null && index < host.World.CreatureCount; index++)
            {
                CreatureView creature = host.World.Creatures[index];
                Transform body = host.Cast[creature.id];
                bool isPicked = picked != null && body != null && picked.IsChildOf(body);
                sketch.Draw(host.World, host.Species, creature, isPicked ? all | selected : all, this);
            }
        }
#endif

        static void Ink(Sketch.Layers layer, float strength)
        {
            Color colour = layer == Sketch.Layers.Paths ? Color.cyan : layer == Sketch.Layers.Senses ? Color.green
                : layer == Sketch.Layers.Memories ? Color.yellow : Color.red;
            colour.a = 0.2f + 0.8f * strength;
            Gizmos.color = colour;
        }

        void Sketch.IPen.Line(Sketch.Layers layer, Float3 from, Float3 to, float strength)
        {
            Ink(layer, strength);
            Gizmos.DrawLine(from.ToUnity(), to.ToUnity());
        }

        void Sketch.IPen.Ball(Sketch.Layers layer, Float3 centre, float radius, float strength)
        {
            Ink(layer, strength);
            Gizmos.DrawWireSphere(centre.ToUnity(), radius);
        }

        void Sketch.IPen.Label(Float3 at, string text)
        {
#if UNITY_EDITOR
            UnityEditor.Handles.Label(at.ToUnity(), text);
#endif
        }
    }
}
