using System;
using System.Collections.Generic;

namespace Hecton
{
    /// <summary>
    /// Chooses the ground's tiles for some places. A square group of tiles that is within reach is drawn tile by tile, and
    /// one that is only within the horizon as one far mesh. It needs no engine, and works in Hecton's space.
    /// </summary>
    [Serializable]
    public sealed class Streamer
    {
        /// <summary>How far anything may move before the tiles are chosen again.</summary>
        public const float Slack = 8;

        public struct Piece : IEquatable<Piece>
        {
            public int X, Z;
            public bool IsFar;
            public bool Equals(Piece other) { return X == other.X && Z == other.Z && IsFar == other.IsFar; }
            public override int GetHashCode() { return X * 8191 + Z * 2 + (IsFar ? 1 : 0); }
            public override string ToString() { return FormattableString.Invariant($"{(IsFar ? "far" : "tile")}_{X}_{Z}"); }
        }

        /// <summary>Tiles within reach are solid and dressed. The ground is drawn as far as the horizon.</summary>
        public float reach = 80, horizon = 400;
        public float cornerX, cornerZ, tileSize = 64;
        public int group = 4;

        public float Apart(Piece piece, List<Float3> eyes)
        {
            float side = piece.IsFar ? tileSize * group : tileSize, least = float.MaxValue;
            foreach (Float3 eye in eyes)
            {
                float x = Math.Max(0, Math.Abs(eye.x - cornerX - (piece.X + 0.5f) * side) - side / 2);
                float z = Math.Max(0, Math.Abs(eye.z - cornerZ - (piece.Z + 0.5f) * side) - side / 2);
                least = Math.Min(least, (float)Math.Sqrt(x * x + z * z));
            }
            return least;
        }

        public int Level(float apart) { return apart > 1.2f * tileSize ? 2 : apart > 0.4f * tileSize ? 1 : 0; }

        public bool IsNear(float apart) { return apart < reach + Slack; }

        public void Choose(List<Float3> eyes, HashSet<Piece> wanted)
        {
            wanted.Clear();
            float side = tileSize * group, most = Math.Max(horizon, reach + 2 * Slack);
            foreach (Float3 eye in eyes)
                for (int x = (int)Math.Floor((eye.x - cornerX - most) / side); x * side <= eye.x - cornerX + most; x++)
                    for (int z = (int)Math.Floor((eye.z - cornerZ - most) / side); z * side <= eye.z - cornerZ + most; z++)
                    {
                        var far = new Piece { X = x, Z = z, IsFar = true };
                        float apart = Apart(far, eyes);
                        if (apart < reach + 2 * Slack)
                            for (int member = 0; member < group * group; member++)
                                wanted.Add(new Piece { X = x * group + member % group, Z = z * group + member / group });
                        else if (apart < horizon) wanted.Add(far);
                    }
        }
    }
}
