// A tiny game: a diver swims north with a lamp, past a stalker and a school.
//
//   hecton export
//   mcs -unsafe Game.cs out/export/unity/com.hecton.world/Runtime/*.cs -out:Game.exe
//   LD_LIBRARY_PATH=out/export/linux-x64 mono Game.exe out/export
using System;
using System.IO;
using Hecton;

static class Game
{
    const uint Stalker = 1;

    static void Main(string[] arguments)
    {
        byte[] level = File.ReadAllBytes(Path.Combine(arguments[0], "level.hlevel"));
        byte[] species = File.ReadAllBytes(Path.Combine(arguments[0], "species.hspecies"));
        using (World world = World.Create(new Config { seed = 7, quality = 0.5f, creatures = 32 }, level, species))
        {
            world.Spawn(Stalker, new Float3(10, -5, -60), 0, 0);
            world.SetSchool(0, new Float3(-6, -5, -80), 400, 3, 0);
            float health = 1;
            for (int tick = 0; tick < 90 * Native.TickHz; tick++)
            {
                var diver = new Float3(0, -3, -104 + tick / 64f);
                world.SetTarget(0, diver, new Float3(0, 0, 1), 1, 0.4f, 35, 60, 110, false);
                world.SetVitals(0, health, 1, 1, 1, 1, 1000);
                if (tick % 15 == 0) world.Stimulate(Sense.Acoustic, diver, 0.75f, Native.TargetParty);
                ConfirmBites(world, diver);
                world.Step();
                for (WorldEvent next; world.NextEvent(out next);)
                {
                    if (next.kind == EventKind.Call) Console.WriteLine("tick {0}: creature {1} calls", next.tick, next.creature);
                    if (next.kind != EventKind.Damage) continue;
                    health = Math.Max(0, health - 0.25f);
                    Console.WriteLine("tick {0}: creature {1} bites", next.tick, next.creature);
                }
            }
            Console.WriteLine("hash {0:x16}", world.StateHash());
        }
    }

    static void ConfirmBites(World world, Float3 diver)
    {
        for (int index = 0; index < world.CreatureCount; index++)
        {
            CreatureView creature = world.Creatures[index];
            float x = creature.position.x - diver.x, y = creature.position.y - diver.y, z = creature.position.z - diver.z;
            bool biting = (creature.flags & CreatureFlags.CanBite) != 0 && creature.subject == Native.TargetParty;
            if (biting && x * x + y * y + z * z < 4) world.ConfirmHit(creature.id, 0, 0.25f);
        }
    }
}
