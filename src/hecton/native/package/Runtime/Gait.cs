using System;

namespace Hecton
{
    /// <summary>What a forged creature's clips should do, as the parameters of its Animator controller.</summary>
    public struct Gait
    {
        public const int Swims = 0, Bites = 1, Dies = 3;

        /// <summary>0 idles, 1 cruises, 2 swims fast and 3 flees.</summary>
        public float Speed;
        /// <summary>From -1, hard left, to 1. It is 0 for a body that is bent along its spine.</summary>
        public float Turn;
        public int Action;
        /// <summary>From 0 to 1 through the bite's clip, however long the wind-up is.</summary>
        public float Bite;

        public static Gait Of(ref CreatureView creature)
        {
            float phase = Math.Min(creature.action_phase, 0.99f);
            return new Gait
            {
                Speed = Math.Min(3, creature.effort < 0.25f ? 4 * creature.effort : 1 + (creature.effort - 0.25f) / 0.325f),
                Turn = Spine.Bends(ref creature) ? 0 : Math.Max(-1, Math.Min(1, -creature.turn_rad_s)),
                Action = (creature.flags & CreatureFlags.Dead) != 0 ? Dies : creature.action == CreatureAction.None ? Swims : Bites,
                Bite = creature.action == CreatureAction.WindUp ? 0.4f * phase
                    : creature.action == CreatureAction.Strike ? 0.4f + 0.2f * phase : 0.6f + 0.4f * phase,
            };
        }
    }
}
