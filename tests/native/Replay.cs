// Feeds a recording's commands to the wrapper, and prints the hash at each checkpoint and the garbage made.
using System;
using System.IO;
using Hecton;

static unsafe class Replay
{
    static void Main()
    {
        byte[] commands = File.ReadAllBytes("commands.bin"), ticks = File.ReadAllBytes("ticks.bin");
        var memories = new Memory[16];
        var points = new Float3[32];
        World world = World.Load(new Config { creatures = 64, logged_commands = 1 << 17 }, File.ReadAllBytes("start.hsave"));
        byte[] start = world.Save();
        long garbage = 0, read = 0;
        fixed (byte* first = commands)
        {
            Command* next = (Command*)first, end = (Command*)(first + commands.Length);
            for (int mark = 0; mark < ticks.Length; mark += 4)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (uint tick = world.Director.tick + 1; tick <= BitConverter.ToUInt32(ticks, mark); tick++)
                {
                    for (; next < end && next->tick == tick; next++) world.Submit(ref *next);
                    world.Step();
                    for (WorldEvent happened; world.NextEvent(out happened);) read++;
                    read += world.ReadMemories(world.Creatures[0].id, memories) + world.ReadPath(world.Creatures[0].id, points);
                }
                if (mark > 0) garbage += GC.GetAllocatedBytesForCurrentThread() - before; // the first also compiles
                Console.WriteLine("{0:x16}", world.StateHash());
            }
        }
        File.WriteAllBytes("mono.hcap", world.Capture(start));
        File.WriteAllBytes("mono.hdump", world.Dump());
        world.Dispose();
        world.Dispose();
        Console.WriteLine("garbage={0} read={1} disposed={2}", garbage, read > 0, world.SetQuality(1));
    }
}
