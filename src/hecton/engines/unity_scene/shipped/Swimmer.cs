using System;

namespace Hecton
{
    /// <summary>A diver who swims, breathes, makes noise and can be bitten, as target 0. It needs no engine.</summary>
    [Serializable]
    public sealed class Swimmer
    {
        const uint NoiseTicks = 10;

        public float swimSpeed = 1.5f, sprintSpeed = 2.7f;
        /// <summary>Seconds of air, at rest at the surface. Depth and sprinting use more.</summary>
        public float airSeconds = 480;

        [NonSerialized] public float Air = 1, Health = 1;
        [NonSerialized] public Float3 Velocity;
        uint ticks;
        bool sprints;

        /// <summary>Eases the velocity toward a wish of length up to 1.</summary>
        public void Stroke(Float3 wish, bool sprinting, float seconds)
        {
            sprints = sprinting;
            float speed = (sprinting ? sprintSpeed : swimSpeed) / Math.Max(1, Length(wish)), share = 1 - (float)Math.Exp(-5 * seconds);
            Velocity = new Float3(Velocity.x + (wish.x * speed - Velocity.x) * share, Velocity.y + (wish.y * speed - Velocity.y) * share,
                Velocity.z + (wish.z * speed - Velocity.z) * share);
        }

        /// <summary>One tick of breathing, and of telling the creatures what they could notice.</summary>
        public void Live(World world, Float3 at, float radius, float depth, bool hasAir)
        {
            float use = (1 + Math.Max(depth, 0) / 120) / airSeconds, effort = Length(Velocity) / swimSpeed;
            Air = Math.Max(0, Math.Min(1, Air + (hasAir ? 0.2f : sprints ? -2 * use : -use) / Native.TickHz));
            Health = Math.Max(0, Health - (Air > 0 ? 0 : 0.1f / Native.TickHz));
            if (ticks == 0) world.SetSpeed(0, sprintSpeed);
            if (ticks++ % NoiseTicks == 0)
            {
                world.SetVitals(0, Health, Air, 1, 1, 1, Air / use * swimSpeed);
                world.Stimulate(Sense.Acoustic, at, Math.Min(0.05f + 0.2f * effort * effort, 1), Native.TargetParty);
                if (effort > 0.5f) world.Stimulate(Sense.Pressure, at, Math.Min(0.5f * effort, 1), Native.TargetParty);
            }
            for (int index = 0; index < world.CreatureCount; index++)
            {
                CreatureView biter = world.Creatures[index];
                if ((biter.flags & CreatureFlags.CanBite) == 0 || biter.subject != Native.TargetParty) continue;
                float both = biter.radius_m + radius, apart = Length(new Float3(biter.position.x - at.x, biter.position.y - at.y, biter.position.z - at.z));
                if (apart - both < Math.Max(Native.LeastReachM, Native.ReachShare * both)) world.ConfirmHit(biter.id, 0, biter.damage);
            }
        }

        public void Hear(WorldEvent happened)
        {
            if (happened.kind == EventKind.Damage && happened.party == Native.TargetParty) Health = Math.Max(0, Health - happened.value);
        }

        static float Length(Float3 v) { return (float)Math.Sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }
    }
}
