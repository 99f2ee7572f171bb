using System;
using System.Collections.Generic;

namespace Hecton
{
    public sealed unsafe partial class World
    {
        readonly TileChange[] tileChanges = new TileChange[256];
        readonly HashSet<ulong> badTiles = new HashSet<ulong>();

        /// <summary>From the bytes of a tile's file. It is loaded on the next tick.</summary>
        public Status LoadTile(byte[] tile)
        {
            fixed (byte* bytes = tile) return Native.LoadTile(world, bytes, SizeOf(tile));
        }

        /// <summary>After Load, gives a world its tiled level. Stream before the first Step.</summary>
        public Status AttachLevel(byte[] level)
        {
            fixed (byte* bytes = level) return Native.AttachLevel(world, bytes, SizeOf(level));
        }

        /// <summary>
        /// Loads the tiles within reach of a target, and drops the others. Call it before each Step; in a dense level it does
        /// nothing. `read` gives the bytes of tile (x, z). `refused` hears once of a tile that is missing, damaged or
        /// foreign, and of a full pool each time. The world goes on without that tile.
        /// </summary>
        public void Stream(Func<uint, uint, byte[]> read, Action<uint, uint, Status> refused, uint reach = 128)
        {
            uint count;
            fixed (TileChange* first = tileChanges)
                Check(Native.ReadTileChanges(world, reach, first, (uint)tileChanges.Length, &count), "choose tiles");
            for (int index = 0; index < count; index++)
            {
                TileChange change = tileChanges[index];
                ulong key = (ulong)change.x << 32 | change.z;
                if (change.load != 0 && badTiles.Contains(key)) continue;
                Status status = change.load != 0 ? LoadTile(read(change.x, change.z) ?? new byte[1]) : DropTile(change.x, change.z);
                if (status == Status.Full) return; // the rest wait for the next tick
                if (status == Status.DamagedTile || status == Status.ForeignTile) badTiles.Add(key);
                if (status != Status.Ok) refused(change.x, change.z, status);
                if (status == Status.TilesFull) return;
            }
        }
    }
}
