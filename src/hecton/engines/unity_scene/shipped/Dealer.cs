using System;
using System.Collections.Generic;
using System.IO;

namespace Hecton
{
    /// <summary>Chooses which of the dressing to draw, and at which level of detail. It needs no engine.</summary>
    public sealed class Dealer
    {
        public const int Levels = 4, MatrixFloats = 16;
        const int Group = 7, Row = 12;
        const float Touch = 4; // metres from which a solid thing needs its colliders

        /// <summary>One instance, in Hecton's space. The length of either axis is its scale.</summary>
        public struct Stand { public Float3 Position, Up, Forward; }

        /// <summary>How many of its own radii away a thing takes each further level, and is no longer drawn.</summary>
        public float[] Radii = { 3, 9, 17, 75 };
        public float Far = 64;

        /// <summary>After Deal, left-handed matrices, column by column. A batch is one asset at one level.</summary>
        public readonly float[] Matrices;
        /// <summary>The first matrix of batch `asset * Levels + level`. The next batch's first is its end.</summary>
        public readonly int[] Starts;

        readonly float cornerX, cornerZ, cell;
        readonly int columns, rows;
        readonly int[] cells, filled;
        readonly float[] groups, instances;

        /// <param name="file">Dressing.bytes.</param>
        public Dealer(byte[] file)
        {
            var reader = new BinaryReader(new MemoryStream(file));
            int assets = reader.ReadInt32();
            columns = reader.ReadInt32();
            rows = reader.ReadInt32();
            cornerX = reader.ReadSingle();
            cornerZ = reader.ReadSingle();
            cell = reader.ReadSingle();
            cells = Table<int>(reader);
            groups = Table<float>(reader);
            instances = Table<float>(reader);
            Matrices = new float[instances.Length / Row * MatrixFloats];
            Starts = new int[assets * Levels + 1];
            filled = new int[Starts.Length];
        }

        static T[] Table<T>(BinaryReader reader)
        {
            var table = new T[reader.ReadInt32()];
            Buffer.BlockCopy(reader.ReadBytes(4 * table.Length), 0, table, 0, 4 * table.Length);
            return table;
        }

        /// <param name="eye">In Hecton's space.</param>
        public void Deal(Float3 eye)
        {
            Array.Clear(filled, 0, filled.Length);
            Visit(eye, false);
            for (int batch = 1; batch < Starts.Length; batch++) Starts[batch] = Starts[batch - 1] + filled[batch - 1];
            Array.Copy(Starts, filled, Starts.Length);
            Visit(eye, true);
        }

        /// <summary>Adds the instances of one asset that are near enough to swim into, from this radius up.</summary>
        public void Near(Float3 eye, int asset, float leastRadius, List<Stand> found)
        {
            float reach = 2 * cell + Touch;
            int low = Line(eye.z - cornerZ - reach, rows), high = Line(eye.z - cornerZ + reach + cell, rows);
            for (int x = Line(eye.x - cornerX - reach, columns); x < Line(eye.x - cornerX + reach + cell, columns); x++)
                for (int at = cells[x * rows + low] * Group; at < cells[x * rows + high] * Group; at += Group)
                {
                    if (groups[at] != asset || groups[at + 3] < leastRadius || Apart(at, eye) > groups[at + 3] + cell + Touch) continue;
                    for (int from = (int)groups[at + 1] * Row, one = 0; one < groups[at + 2]; one++, from += Row)
                        found.Add(new Stand { Up = Column(from + 1), Forward = Column(from + 2), Position = Column(from + 3) });
                }
        }

        /// <summary>The most that `Near` finds from the middle of any such group. It uses `found` as scratch.</summary>
        public int MostNear(int asset, float leastRadius, List<Stand> found)
        {
            int most = 0;
            for (int at = 0; at < groups.Length; at += Group)
            {
                if (groups[at] != asset || groups[at + 3] < leastRadius) continue;
                found.Clear();
                Near(new Float3(groups[at + 4], groups[at + 5], groups[at + 6]), asset, leastRadius, found);
                most = Math.Max(most, found.Count);
            }
            return most;
        }

        Float3 Column(int top) { return new Float3(instances[top], instances[top + 4], instances[top + 8]); }

        float Apart(int group, Float3 eye)
        {
            float across = groups[group + 4] - eye.x, up = groups[group + 5] - eye.y, along = groups[group + 6] - eye.z;
            return (float)Math.Sqrt(across * across + up * up + along * along);
        }

        int Line(float metres, int most) { return Math.Max(0, Math.Min(most, (int)Math.Floor(metres / cell))); }

        void Visit(Float3 eye, bool writes)
        {
            int low = Line(eye.z - cornerZ - Far, rows), high = Line(eye.z - cornerZ + Far + cell, rows);
            for (int x = Line(eye.x - cornerX - Far, columns); x < Line(eye.x - cornerX + Far + cell, columns); x++)
                for (int at = cells[x * rows + low] * Group; at < cells[x * rows + high] * Group; at += Group)
                {
                    float apart = Apart(at, eye), radius = groups[at + 3];
                    int level = 0, first = (int)groups[at + 1], count = (int)groups[at + 2];
                    while (level < Levels && apart - 0.5f * cell > Radii[level] * radius) level++;
                    if (level == Levels || apart >= Far + radius) continue;
                    int batch = (int)groups[at] * Levels + level;
                    for (int one = 0; writes && one < count; one++) Write((first + one) * Row, (filled[batch] + one) * MatrixFloats);
                    filled[batch] += count;
                }
        }

        // Mirroring X on both sides of a matrix negates its first row and its first column.
        void Write(int from, int to)
        {
            for (int column = 0; column < 4; column++)
                for (int row = 0; row < 3; row++)
                    Matrices[to + 4 * column + row] = instances[from + 4 * row + column] * (row == 0 != (column == 0) ? -1 : 1);
            Matrices[to + 15] = 1;
        }
    }
}
