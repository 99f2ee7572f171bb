namespace Hecton
{
    /// <summary>Single fish as instances for a draw call, a batch at a time.</summary>
    public sealed unsafe class FishBatch
    {
        /// <summary>The most that Unity draws at once.</summary>
        public const int Size = 511;

        /// <summary>From 0 to 1, and fixed for each fish, so that their tails do not beat together.</summary>
        public readonly float[] Phases = new float[Size];
        /// <summary>A bit for each school to draw. Schools from 32 up share the bit of their index modulo 32.</summary>
        public uint Schools = uint.MaxValue;
        /// <summary>In Hecton's space. Fish beyond Range from it are left out.</summary>
        public Float3 Eye;
        public float Range = float.PositiveInfinity, Scale = 1;
        public bool LeftHanded;
        /// <summary>If it is set, each matrix is followed by the fish's matrix this long ago, for motion vectors.</summary>
        public float? LastFrameSeconds;

        /// <summary>
        /// Writes up to Size matrices of 16 floats, column by column, and returns how many; 0 when there are no more.
        /// Start `next` at 0. Each fish faces +Z, upright, and has a size of its own.
        /// </summary>
        public int Fill(Fish[] fish, int count, ref int next, float* matrices)
        {
            int filled = 0;
            for (; next < count && filled < Size; next++)
            {
                Fish one = fish[next];
                float x = one.position.x - Eye.x, y = one.position.y - Eye.y, z = one.position.z - Eye.z;
                if ((Schools >> (int)(one.state & 31) & 1) == 0 || x * x + y * y + z * z > Range * Range) continue;
                uint chance = unchecked((one.id + 1) * 2654435761u);
                float size = Scale * (0.8f + 0.4f * (chance >> 8 & 255) / 255f);
                Float3 ahead = Vectors.Unit(Place(one.velocity), new Float3(0, 0, 1));
                Float3 side = Vectors.Unit(new Float3(ahead.z, 0, -ahead.x), new Float3(1, 0, 0));
                var up = new Float3(ahead.y * side.z, ahead.z * side.x - ahead.x * side.z, -ahead.y * side.x);
                float* matrix = matrices + (LastFrameSeconds.HasValue ? 32 : 16) * filled;
                Column(matrix, side, size, 0);
                Column(matrix + 4, up, size, 0);
                Column(matrix + 8, ahead, size, 0);
                Column(matrix + 12, Place(one.position), 1, 1);
                if (LastFrameSeconds.HasValue)
                {
                    for (int cell = 0; cell < 16; cell++) matrix[16 + cell] = matrix[cell];
                    Column(matrix + 28, Place(one.velocity), -LastFrameSeconds.Value, 1);
                    for (int axis = 12; axis < 15; axis++) matrix[16 + axis] += matrix[axis];
                }
                Phases[filled++] = (chance >> 16) / 65536f;
            }
            return filled;
        }

        Float3 Place(Float3 vector) { return LeftHanded ? Handedness.Mirror(vector) : vector; }

        static void Column(float* column, Float3 vector, float scale, float w)
        {
            column[0] = vector.x * scale;
            column[1] = vector.y * scale;
            column[2] = vector.z * scale;
            column[3] = w;
        }
    }
}
