using System;

namespace Hecton
{
    /// <summary>What a creature is doing and why, as lines, balls and words, for any engine to draw.</summary>
    public sealed class Sketch
    {
        [Flags]
        public enum Layers { Paths = 1, Senses = 2, Memories = 4, Intents = 8, Why = 16 }

        /// <summary>Points are in Hecton's space. Strength is from 0 to 1.</summary>
        public interface IPen
        {
            void Line(Layers layer, Float3 from, Float3 to, float strength);
            void Ball(Layers layer, Float3 centre, float radius, float strength);
            void Label(Float3 at, string text);
        }

        static readonly Sense[] Senses = (Sense[])Enum.GetValues(typeof(Sense));
        readonly Float3[] points = new Float3[64];
        readonly Memory[] memories = new Memory[16];

        public void Draw(World world, SpeciesFile species, CreatureView creature, Layers layers, IPen pen)
        {
            Float3 at = creature.position;
            if ((layers & Layers.Paths) != 0)
                for (int index = 0, count = world.ReadPath(creature.id, points); index < count; index++)
                    pen.Line(Layers.Paths, index == 0 ? at : points[index - 1], points[index], 1);
            if ((layers & Layers.Senses) != 0)
                foreach (Sense sense in Senses)
                {
                    float range = species.Range(creature.species, sense);
                    if (range <= 0) continue;
                    pen.Ball(Layers.Senses, at, range, 0.3f);
                    pen.Label(new Float3(at.x, at.y + range, at.z), sense + " " + range + " m");
                }
            if ((layers & Layers.Memories) != 0)
                for (int index = 0, count = world.ReadMemories(creature.id, memories); index < count; index++)
                {
                    Memory memory = memories[index];
                    var place = new Float3((float)memory.position.x, (float)memory.position.y, (float)memory.position.z);
                    pen.Line(Layers.Memories, at, place, Math.Min(memory.strength, 1));
                    pen.Ball(Layers.Memories, place, Math.Max(memory.error_m, 0.1f), Math.Min(memory.strength, 1));
                }
            if ((layers & Layers.Why) != 0) pen.Label(new Float3(at.x, at.y - creature.radius_m, at.z), world.Explain(creature.id));
            if ((layers & Layers.Intents) != 0)
            {
                Float3 wish = creature.desired_velocity;
                pen.Line(Layers.Intents, at, new Float3(at.x + wish.x, at.y + wish.y, at.z + wish.z), 1);
                string cause = Enum.IsDefined(typeof(Sense), creature.cause) ? ((Sense)creature.cause).ToString() : ((Cause)creature.cause).ToString();
                pen.Label(at, creature.intent + " (" + cause + ")" + (creature.action == 0 ? "" : ", " + creature.action));
            }
        }
    }
}
