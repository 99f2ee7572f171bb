using System;
using System.IO;

namespace Hecton
{
    /// <summary>One file of the streamed ground, in Unity's space. It needs no engine.</summary>
    public sealed class GroundTile
    {
        const int Magic = 0x444E4748, Format = 1;

        public sealed class Surface
        {
            /// <summary>Twelve bytes to a vertex, twelve, and four.</summary>
            public byte[] Points, Normals, Colours;
            public int[] Indices;
            public int VertexCount { get { return Colours.Length / 4; } }
        }

        public readonly Surface Collision;
        public readonly Surface[] Levels;
        /// <summary>For a Dealer. A far mesh has none.</summary>
        public readonly byte[] Dressing;

        /// <exception cref="IOException">The file is damaged.</exception>
        public GroundTile(byte[] file)
        {
            var reader = new BinaryReader(new MemoryStream(file));
            if (reader.ReadInt32() != Magic || reader.ReadInt32() != Format) throw new IOException("it is no tile of this Hecton's");
            Levels = new Surface[Count(reader, 8)];
            Collision = Read(reader);
            for (int level = 0; level < Levels.Length; level++) Levels[level] = Read(reader);
            Dressing = reader.ReadBytes(file.Length);
        }

        static int Count(BinaryReader reader, int bytesEach)
        {
            int count = reader.ReadInt32();
            if (count < 0 || count > (reader.BaseStream.Length - reader.BaseStream.Position) / bytesEach) throw new EndOfStreamException();
            return count;
        }

        static Surface Read(BinaryReader reader)
        {
            int vertices = Count(reader, 28), indices = Count(reader, 4);
            var made = new Surface { Points = reader.ReadBytes(12 * vertices), Normals = reader.ReadBytes(12 * vertices), Colours = reader.ReadBytes(4 * vertices), Indices = new int[indices] };
            byte[] stored = reader.ReadBytes(4 * indices);
            if (stored.Length != 4 * indices) throw new EndOfStreamException();
            Buffer.BlockCopy(stored, 0, made.Indices, 0, stored.Length);
            return made;
        }
    }
}
