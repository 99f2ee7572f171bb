using System;

namespace Hecton
{
    /// <summary>Places along a creature's spine, for bending a skeleton in any engine.</summary>
    public static class Spine
    {
        /// <summary>Eels, and bodies at least this long, are worth bending.</summary>
        public const float LongM = 6;

        public static bool Bends(ref CreatureView creature) { return creature.length_m >= LongM || creature.swim == Swim.Eel; }

        /// <summary>The point that far behind the head, from the head; and the way that the body points there.</summary>
        public static Float3 At(ref SpineView spine, Float3 heading, float behind, out Float3 forward)
        {
            var place = new Float3();
            forward = heading;
            for (int at = 1; at < Float3Array9.Length; at++)
            {
                Float3 link = Vectors.Plus(spine.points[at], spine.points[at - 1], -1);
                float size = Vectors.Length(link), step = Math.Min(behind, size);
                if (size < 1e-4f) continue;
                Float3 beyond = spine.points[Math.Min(at + 1, Float3Array9.Length - 1)];
                Float3 onward = Vectors.Unit(Vectors.Plus(spine.points[at - 1], beyond, -1), forward);
                forward = Vectors.Unit(Vectors.Plus(forward, Vectors.Plus(onward, forward, -1), step / size), forward);
                place = Vectors.Plus(place, link, step / size);
                behind -= step;
            }
            return Vectors.Plus(place, forward, -behind);
        }
    }
}
