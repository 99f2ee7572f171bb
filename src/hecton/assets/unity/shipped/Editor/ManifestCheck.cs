using System;
using System.Collections.Generic;
using System.Linq;

namespace Hecton.Assets
{
    /// <summary>The part of a MANIFEST_*.json that an import can be held to.</summary>
    [Serializable]
    public class Manifest
    {
        [Serializable] public class Lod { public int triangles, vertices; public float screen_height; }
        [Serializable] public class Node { public string name, kind; public float[] position, centre; public bool trigger; }
        [Serializable] public class Clip { public string name; public float seconds; }
        [Serializable] public class Validation { public string hash; }

        public string id, prefab_guid;
        public Lod[] lods;
        public Node[] colliders, anchors, sockets, joints;
        public Clip[] clips;
        public Validation validation;
    }

    /// <summary>What the Editor made of a prefab. Positions are in Unity's space, from the prefab's root.</summary>
    public class Imported
    {
        public readonly List<Manifest.Lod> Lods = new List<Manifest.Lod>();
        public readonly List<Manifest.Node> Nodes = new List<Manifest.Node>();
        public readonly List<Manifest.Clip> Clips = new List<Manifest.Clip>();
    }

    public static class ManifestCheck
    {
        const float Tolerance = 1e-3f;

        /// <summary>Each way in which an import differs from its manifest.</summary>
        public static IEnumerable<string> Faults(Manifest manifest, Imported found)
        {
            if (found.Lods.Count != manifest.lods.Length)
                yield return $"it has {found.Lods.Count} LODs, not {manifest.lods.Length}";
            for (int level = 0; level < Math.Min(found.Lods.Count, manifest.lods.Length); level++)
            {
                Manifest.Lod got = found.Lods[level], wanted = manifest.lods[level];
                if (got.triangles != wanted.triangles || got.vertices != wanted.vertices)
                    yield return $"LOD{level} has {got.triangles} triangles and {got.vertices} vertices, not {wanted.triangles} and {wanted.vertices}";
                if (!Near(got.screen_height, wanted.screen_height))
                    yield return $"LOD{level} ends at {got.screen_height} of the screen, not {wanted.screen_height}";
            }
            IEnumerable<string> nodes = Missing("COL_", manifest.colliders, found)
                .Concat(Missing("ANCHOR_", manifest.anchors, found))
                .Concat(Missing("SOCKET_", manifest.sockets, found))
                .Concat(Missing("", manifest.joints, found));
            foreach (string fault in nodes) yield return fault;
            foreach (Manifest.Clip clip in manifest.clips)
                if (!found.Clips.Any(got => Letters(got.name).EndsWith(Letters(clip.name), StringComparison.Ordinal) && Near(got.seconds, clip.seconds)))
                    yield return $"it has no clip {clip.name} of {clip.seconds} s";
        }

        static IEnumerable<string> Missing(string prefix, Manifest.Node[] wanted, Imported found)
        {
            foreach (Manifest.Node node in wanted)
            {
                string name = prefix + node.name;
                float[] place = prefix == "COL_" ? node.centre : node.position;
                Manifest.Node got = found.Nodes.Find(other => other.name == name);
                if (got == null)
                    yield return $"{name} is missing";
                else if (!Near(got.position[0], -place[0]) || !Near(got.position[1], place[1]) || !Near(got.position[2], place[2]))
                    yield return $"{name} is out of place";
                else if (prefix == "COL_" && (got.kind != node.kind || got.trigger != node.trigger))
                    yield return $"{name} is no {(node.trigger ? "trigger" : "solid")} {node.kind}";
            }
        }

        // A file's name cannot hold every mark that a clip's can.
        static string Letters(string name) { return new string(name.Where(char.IsLetterOrDigit).ToArray()); }

        static bool Near(float a, float b) { return Math.Abs(a - b) <= Tolerance; }
    }
}
