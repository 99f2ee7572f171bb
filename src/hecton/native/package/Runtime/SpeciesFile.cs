using System;
using System.IO;

namespace Hecton
{
    /// <summary>The species that a world runs on. It can follow a file, so that each `hecton export` retunes a running game.</summary>
    public sealed class SpeciesFile
    {
        byte[] bytes;
        DateTime seen;

        /// <param name="bytes">Those that the world was created from, and so has checked.</param>
        public SpeciesFile(byte[] bytes) { this.bytes = bytes; }

        /// <summary>The range at which a species just feels a stimulus of strength 1; 0 if it has no such sense.</summary>
        public unsafe float Range(uint species, Sense sense)
        {
            float range = 0;
            fixed (byte* file = bytes) Native.SenseRange(file, (ulong)bytes.LongLength, species, (uint)sense, &range);
            return range;
        }

        /// <summary>Gives the world the file if it has changed, and returns its answer; null if there was nothing new.</summary>
        public Status? Reload(World world, string path)
        {
            DateTime written = File.GetLastWriteTimeUtc(path);
            if (written == seen) return null;
            byte[] fresh;
            try { fresh = File.ReadAllBytes(path); }
            catch (IOException) { return null; } // it is being replaced, and will be there next time
            Status? status = System.Linq.Enumerable.SequenceEqual(fresh, bytes) ? (Status?)null : world.ReloadSpecies(fresh);
            if (status == Status.Ok) bytes = fresh;
            if (status != Status.Full) seen = written;
            return status;
        }
    }
}
