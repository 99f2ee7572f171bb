using System;
using System.Runtime.InteropServices;

namespace Hecton
{
    public sealed class HectonException : Exception
    {
        public readonly Status Status;

        public HectonException(Status status, string doing) : base("Hecton could not " + doing + ": " + status + " (" + Native.Explain(status) + ")")
        {
            Status = status;
        }
    }

    /// <summary>
    /// A world in unmanaged memory. Commands return a status, and what is read goes into arrays that are made once,
    /// so a tick makes no garbage. One thread at a time.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        const int Alignment = 64;

        IntPtr block;
        void* world;
        ulong eventCursor;

        /// <summary>The first CreatureCount entries are valid until the next Step.</summary>
        public CreatureView[] Creatures { get; private set; }
        public int CreatureCount { get; private set; }
        public SchoolView[] Schools { get; private set; }
        public int SchoolCount { get; private set; }

        /// <summary>For the functions of Native, such as from a job.</summary>
        public IntPtr Handle { get { return (IntPtr)world; } }

        World(ulong size, uint creatures)
        {
            block = Marshal.AllocHGlobal((IntPtr)(long)(size + Alignment));
            world = (void*)(((long)block + Alignment - 1) & -Alignment);
            Creatures = new CreatureView[creatures];
            Schools = new SchoolView[32];
        }

        /// <summary>From the bytes of an exported level file and species file.</summary>
        public static World Create(Config config, byte[] level, byte[] species)
        {
            config.version = Native.Version;
            fixed (byte* levelBytes = level, speciesBytes = species)
            {
                ulong size;
                Check(Native.MemoryNeeded(&config, levelBytes, SizeOf(level), &size), "read the level");
                var made = new World(size, config.creatures);
                return made.Opened(
                    Native.Create(made.world, size, &config, levelBytes, SizeOf(level), speciesBytes, SizeOf(species)),
                    "create a world");
            }
        }

        /// <summary>From the bytes of a save. A failure leaves every other world as it was.</summary>
        public static World Load(Config config, byte[] save)
        {
            config.version = Native.Version;
            fixed (byte* bytes = save)
            {
                ulong size;
                Check(Native.MemoryNeededToLoad(&config, bytes, SizeOf(save), &size), "read the save");
                var made = new World(size, config.creatures);
                return made.Opened(Native.Load(made.world, size, &config, bytes, SizeOf(save)), "load the save");
            }
        }

        World Opened(Status status, string doing)
        {
            if (status != Status.Ok) Dispose();
            Check(status, doing);
            Refresh();
            return this;
        }

        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        ~World() { Free(); }

        void Free()
        {
            Marshal.FreeHGlobal(block);
            block = IntPtr.Zero;
            world = null;
        }

        static ulong SizeOf(byte[] bytes) { return bytes == null ? 0 : (ulong)bytes.LongLength; }

        static void Check(Status status, string doing)
        {
            if (status != Status.Ok) throw new HectonException(status, doing);
        }

        public Status Submit(ref Command command)
        {
            fixed (Command* one = &command) return Native.SubmitCommands(world, one, 1);
        }

        public Status ReloadSpecies(byte[] species)
        {
            fixed (byte* bytes = species) return Native.ReloadSpecies(world, bytes, SizeOf(species));
        }

        /// <summary>Run that many thirtieths of a second, then refresh Creatures and Schools.</summary>
        public void Step(uint ticks = 1)
        {
            Check(Native.Step(world, ticks), "step");
            Refresh();
        }

        /// <summary>Call it on other threads as one calls Step, to share that step's creatures. Every hash stays the same.</summary>
        public void HelpStep() { Check(Native.HelpStep(world), "help"); }

        /// <summary>Fills an array as long as Creatures with the spines of those at least that long, and returns how many.</summary>
        public int ReadSpines(SpineView[] spines, float leastLength = 0)
        {
            uint count;
            fixed (SpineView* first = spines)
                return Counted(Native.ReadSpines(world, (uint)(100 * leastLength), first, (uint)spines.Length, &count), &count);
        }

        void Refresh()
        {
            uint count;
            Native.ReadCreatures(world, null, 0, &count);
            if (count > Creatures.Length) Creatures = new CreatureView[2 * count]; // only in a loaded world
            fixed (CreatureView* creatures = Creatures)
                Check(Native.ReadCreatures(world, creatures, (uint)Creatures.Length, &count), "read the creatures");
            CreatureCount = (int)count;
            Native.ReadSchools(world, null, 0, &count);
            if (count > Schools.Length) Schools = new SchoolView[2 * count];
            fixed (SchoolView* schools = Schools)
                Check(Native.ReadSchools(world, schools, (uint)Schools.Length, &count), "read the schools");
            SchoolCount = (int)count;
        }

        /// <summary>The next event that has not been read, if there is one.</summary>
        public bool NextEvent(out WorldEvent next)
        {
            uint count;
            fixed (WorldEvent* one = &next)
            fixed (ulong* cursor = &eventCursor)
                Check(Native.ReadEvents(world, cursor, one, 1, &count), "read an event");
            return count == 1;
        }

        public DirectorView Director
        {
            get
            {
                DirectorView view;
                Check(Native.ReadDirector(world, &view), "read the Director");
                return view;
            }
        }

        /// <summary>Fills an array with room for every target with the pacing of each, and returns how many.</summary>
        public int ReadGroups(GroupView[] groups)
        {
            uint count;
            fixed (GroupView* first = groups)
                return Counted(Native.ReadGroups(world, first, (uint)groups.Length, &count), &count);
        }

        public Telemetry Telemetry
        {
            get
            {
                Telemetry figures;
                Check(Native.ReadTelemetry(world, &figures), "read the telemetry");
                return figures;
            }
        }

        /// <summary>Fills an array of 16 or more, and returns how many. A creature that is gone has none.</summary>
        public int ReadMemories(uint creature, Memory[] memories)
        {
            uint count;
            fixed (Memory* first = memories)
                return Counted(Native.ReadMemories(world, creature, first, (uint)memories.Length, &count), &count);
        }

        /// <summary>Why a creature does what it does, in plain words; with 0, why no hunter is brought in. It makes garbage.</summary>
        public string Explain(uint creature = 0)
        {
            ulong size;
            if (Native.Explain(world, creature, null, 0, &size) == Status.StaleHandle) return "";
            var text = new byte[size];
            fixed (byte* first = text) Check(Native.Explain(world, creature, first, size, &size), "explain");
            return System.Text.Encoding.UTF8.GetString(text).TrimEnd();
        }

        /// <summary>The numbers behind Explain. False if the creature is gone.</summary>
        public bool ReadExplanation(uint creature, out Explanation explanation)
        {
            fixed (Explanation* one = &explanation) return Native.ReadExplanation(world, creature, one) == Status.Ok;
        }

        /// <summary>Fills an array of 16 or more with the waypoints ahead of a creature, and returns how many.</summary>
        public int ReadPath(uint creature, Float3[] points)
        {
            uint count;
            fixed (Float3* first = points)
                return Counted(Native.ReadPath(world, creature, (float*)first, (uint)points.Length, &count), &count);
        }

        public PathState ReadRequestedPath(uint slot, Float3[] points, out int pointCount)
        {
            uint count, state;
            fixed (Float3* first = points)
                Check(Native.ReadRequestedPath(world, slot, &state, (float*)first, (uint)points.Length, &count), "read");
            pointCount = (int)count;
            return (PathState)state;
        }

        static int Counted(Status status, uint* count)
        {
            if (status == Status.StaleHandle) return 0;
            Check(status, "read");
            return (int)*count;
        }

        public Status SetCamera(Float3 position, Float3 facing)
        {
            return Native.SetCamera(world, &position.x, &facing.x);
        }

        /// <summary>Begin a frame of single fish, after its Step. Returns the groups to give to FlockFish.</summary>
        public uint PrepareFish(float seconds)
        {
            uint groups;
            Check(Native.PrepareFish(world, (uint)(Math.Max(0, Math.Min(seconds, 60)) * 1e6), &groups), "prepare the fish");
            return groups;
        }

        /// <summary>Ranges that do not overlap may run on several threads at once.</summary>
        public Status FlockFish(uint first, uint end) { return Native.FlockFish(world, first, end); }

        /// <summary>Fills an array as long as Config.fish, and returns how many.</summary>
        public int ReadFish(Fish[] fish)
        {
            uint count;
            fixed (Fish* first = fish) return Counted(Native.ReadFish(world, first, (uint)fish.Length, &count), &count);
        }

        public ulong StateHash()
        {
            ulong hash;
            Check(Native.StateHash(world, &hash), "hash the world");
            return hash;
        }

        delegate Status FileWriter(byte* file, ulong capacity, ulong* size);

        static byte[] Written(FileWriter write, string doing)
        {
            ulong size;
            Status measured = write(null, 0, &size);
            if (measured != Status.ShortBuffer) Check(measured, doing);
            var file = new byte[size];
            fixed (byte* bytes = file) Check(write(bytes, size, &size), doing);
            return file;
        }

        public byte[] Save()
        {
            return Written((file, capacity, size) => Native.Save(world, file, capacity, size), "save");
        }

        /// <summary>All that happened since an earlier Save of this world, for `hecton inspect`.</summary>
        public byte[] Capture(byte[] earlierSave)
        {
            return Written((file, capacity, size) =>
            {
                fixed (byte* save = earlierSave)
                    return Native.Capture(world, save, SizeOf(earlierSave), file, capacity, size);
            }, "capture");
        }

        /// <summary>The black boxes, for `hecton inspect`.</summary>
        public byte[] Dump()
        {
            return Written((file, capacity, size) => Native.Dump(world, file, capacity, size), "dump");
        }
    }
}
