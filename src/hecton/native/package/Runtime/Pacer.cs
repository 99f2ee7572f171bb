using System;

namespace Hecton
{
    /// <summary>Turns frames of any length into whole ticks, and says how far the frame is between two of them.</summary>
    public sealed class Pacer
    {
        double owed;

        /// <summary>After a stall, time beyond this many ticks is dropped, so that one slow frame causes no others.</summary>
        public uint MostTicks = 5;

        /// <summary>From 0, a creature's previous pose, to 1, its present one.</summary>
        public float Blend { get { return (float)owed; } }

        /// <summary>How many ticks to step for a frame.</summary>
        public uint Advance(double seconds)
        {
            if (seconds > 0 && !double.IsInfinity(seconds)) owed += seconds * Native.TickHz;
            double whole = Math.Floor(owed);
            owed -= whole;
            return (uint)Math.Min(whole, MostTicks);
        }

        public Float3 Position(ref CreatureView creature) { return Mix(creature.previous_position, creature.position); }

        /// <summary>Of length 1.</summary>
        public Float3 Heading(ref CreatureView creature)
        {
            return Vectors.Unit(Mix(creature.previous_heading, creature.heading), creature.heading);
        }

        Float3 Mix(Float3 a, Float3 b)
        {
            return new Float3(a.x + (b.x - a.x) * Blend, a.y + (b.y - a.y) * Blend, a.z + (b.z - a.z) * Blend);
        }
    }

    static class Vectors
    {
        public static Float3 Unit(Float3 v, Float3 otherwise)
        {
            float length = (float)Math.Sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
            return length > 1e-4f ? new Float3(v.x / length, v.y / length, v.z / length) : otherwise;
        }
    }
}
