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

        /// <summary>Its back, rolled into its turn.</summary>
        public Float3 Up(ref CreatureView creature)
        {
            Float3 way = Heading(ref creature), left = Vectors.Unit(new Float3(way.z, 0, -way.x), new Float3(1, 0, 0));
            var up = new Float3(way.y * left.z, way.z * left.x - way.x * left.z, -way.y * left.x);
            return Vectors.Unit(Vectors.Plus(up, left, (float)Math.Tan(creature.bank)), up);
        }

        /// <summary>From 0 to 1 through a beat of its tail, which is one loop of a swimming clip.</summary>
        public float TailPhase(ref CreatureView creature)
        {
            return (creature.tail_phase + 1 - (1 - Blend) * creature.tail_hz / Native.TickHz) % 1;
        }

        Float3 Mix(Float3 a, Float3 b)
        {
            return new Float3(a.x + (b.x - a.x) * Blend, a.y + (b.y - a.y) * Blend, a.z + (b.z - a.z) * Blend);
        }
    }

    static class Vectors
    {
        public static float Length(Float3 v) { return (float)Math.Sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

        public static Float3 Plus(Float3 a, Float3 b, float times) { return new Float3(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times); }

        public static Float3 Unit(Float3 v, Float3 otherwise)
        {
            float length = Length(v);
            return length > 1e-4f ? new Float3(v.x / length, v.y / length, v.z / length) : otherwise;
        }
    }
}
