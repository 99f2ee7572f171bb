using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;
using UnityEngine.Rendering;

namespace Hecton
{
    /// <summary>Keeps the ground's tiles loaded round the main camera, with their collision and dressing, one to a frame.</summary>
    [DefaultExecutionOrder(-200)]
    public sealed class HectonTerrain : MonoBehaviour
    {
        sealed class Loaded
        {
            public MeshFilter Filter;
            public MeshRenderer Renderer;
            public MeshCollider Solid;
            public Mesh[] Levels;
            public Mesh Collision;
            public byte[] Dressing;
            public Dealer Dealer;
        }

        [Tooltip("Under a Resources folder.")] public string folder;
        public Material material;
        public Streamer streamer = new Streamer();
        [Tooltip("Bodies that need solid ground round them, wherever the camera is.")] public Transform[] followed = new Transform[0];

        readonly Dictionary<Streamer.Piece, Loaded> loaded = new Dictionary<Streamer.Piece, Loaded>(); // null where there is no file
        readonly HashSet<Streamer.Piece> wanted = new HashSet<Streamer.Piece>();
        readonly List<Streamer.Piece> spare = new List<Streamer.Piece>();
        readonly List<Float3> eyes = new List<Float3>(), chosenAt = new List<Float3>();
        HectonDressing dressing;
        bool isWaiting;

        void OnEnable()
        {
            dressing = transform.parent != null ? transform.parent.GetComponentInChildren<HectonDressing>() : null;
            chosenAt.Clear();
        }

        void OnDisable()
        {
            wanted.Clear();
            DropUnwanted();
        }

        void Update()
        {
            eyes.Clear();
            if (Camera.main != null) eyes.Add(transform.InverseTransformPoint(Camera.main.transform.position).ToHecton());
            foreach (Transform body in followed)
                if (body != null) eyes.Add(transform.InverseTransformPoint(body.position).ToHecton());
            float moved = eyes.Count == chosenAt.Count ? 0 : float.MaxValue;
            for (int index = 0; index < Math.Min(eyes.Count, chosenAt.Count); index++)
                moved = Math.Max(moved, Math.Abs(eyes[index].x - chosenAt[index].x) + Math.Abs(eyes[index].z - chosenAt[index].z));
            if (moved > Streamer.Slack || isWaiting) Follow(moved > streamer.tileSize / 2);
        }

        // Nothing goes, and nothing new shows, until all that is wanted has come. So there is never a hole or a double.
        void Follow(bool atOnce)
        {
            chosenAt.Clear();
            foreach (Float3 eye in eyes) chosenAt.Add(eye);
            streamer.Choose(eyes, wanted);
            isWaiting = false;
            bool mayLoad = true;
            foreach (Streamer.Piece piece in wanted)
            {
                if (loaded.ContainsKey(piece)) continue;
                if (mayLoad) mayLoad = (loaded[piece] = Load(piece)) == null || atOnce;
                else isWaiting = true;
            }
            if (!isWaiting) DropUnwanted();
            foreach (KeyValuePair<Streamer.Piece, Loaded> pair in loaded)
            {
                Loaded tile = pair.Value;
                if (tile == null) continue;
                float apart = streamer.Apart(pair.Key, eyes);
                if (tile.Levels.Length > 0) tile.Filter.sharedMesh = tile.Levels[Math.Min(streamer.Level(apart), tile.Levels.Length - 1)];
                tile.Renderer.enabled |= !isWaiting;
                SetNear(tile, !pair.Key.IsFar && streamer.IsNear(apart));
            }
        }

        void SetNear(Loaded tile, bool isNear)
        {
            if (isNear == (tile.Dealer != null)) return;
            if (dressing != null && !isNear) dressing.Remove(tile.Dealer);
            tile.Dealer = isNear ? new Dealer(tile.Dressing) : null;
            if (dressing != null && isNear) dressing.Add(tile.Dealer);
            tile.Solid.sharedMesh = isNear ? tile.Collision : null;
        }

        Loaded Load(Streamer.Piece piece)
        {
            TextAsset file = Resources.Load<TextAsset>(folder + "/" + piece);
            if (file == null) return null;
            GroundTile tile;
            try { tile = new GroundTile(file.bytes); }
            catch (IOException error)
            {
                Debug.LogError("Hecton has no ground for " + piece + ", which is damaged: " + error.Message + " Run `hecton scene` again.", this);
                return null;
            }
            finally { Resources.UnloadAsset(file); }
            var node = new GameObject { name = piece.ToString(), layer = gameObject.layer };
            node.transform.SetParent(transform, false);
            var made = new Loaded
            {
                Filter = node.AddComponent<MeshFilter>(), Renderer = node.AddComponent<MeshRenderer>(), Solid = node.AddComponent<MeshCollider>(),
                Levels = Array.ConvertAll(tile.Levels, MeshOf), Collision = tile.Collision.Indices.Length > 0 ? MeshOf(tile.Collision) : null,
                Dressing = tile.Dressing,
            };
            made.Renderer.sharedMaterials = new[] { material };
            made.Renderer.enabled = false;
            return made;
        }

        static unsafe Mesh MeshOf(GroundTile.Surface surface)
        {
            Vector3[] points = new Vector3[surface.VertexCount], normals = new Vector3[points.Length];
            var colours = new Color32[points.Length];
            fixed (void* from = surface.Points, to = points) Buffer.MemoryCopy(from, to, surface.Points.Length, surface.Points.Length);
            fixed (void* from = surface.Normals, to = normals) Buffer.MemoryCopy(from, to, surface.Normals.Length, surface.Normals.Length);
            fixed (void* from = surface.Colours, to = colours) Buffer.MemoryCopy(from, to, surface.Colours.Length, surface.Colours.Length);
            IndexFormat format = points.Length > 65535 ? IndexFormat.UInt32 : IndexFormat.UInt16;
            return new Mesh { indexFormat = format, vertices = points, normals = normals, colors32 = colours, triangles = surface.Indices };
        }

        void DropUnwanted()
        {
            spare.Clear();
            foreach (Streamer.Piece piece in loaded.Keys)
                if (!wanted.Contains(piece)) spare.Add(piece);
            foreach (Streamer.Piece piece in spare)
            {
                Loaded tile = loaded[piece];
                loaded.Remove(piece);
                if (tile == null) continue;
                SetNear(tile, false);
                foreach (Mesh mesh in tile.Levels) Destroy(mesh);
                Destroy(tile.Collision);
                Destroy(tile.Filter.gameObject);
            }
        }
    }
}
