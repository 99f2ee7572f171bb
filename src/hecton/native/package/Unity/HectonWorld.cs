using System;
using UnityEngine;

namespace Hecton
{
    /// <summary>Runs a world at 30 ticks a second, and moves a prefab for each creature smoothly between them.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class HectonWorld : MonoBehaviour
    {
        [Serializable]
        public struct Body
        {
            public uint species;
            [Tooltip("It faces +Z.")] public GameObject prefab;
        }

        public TextAsset level, species;
        public Body[] bodies = new Body[0];
        public ulong seed = 1;
        [Range(0, 1)] public float quality = 0.45f;
        [Tooltip("How many of each can exist at once.")]
        public uint creatures = 64, targets = 4, maxSpecies = 32, schools = 32, obstacles = 16, hostPaths = 8, plumes = 32;
        [Tooltip("0 gives 128, or more where the level's dens need it.")] public uint sites = 0;
        [Tooltip("Room for single fish; 0 turns them off.")] public uint fish = 10000;
        [Tooltip("Optional. It is reported as target 0 on every tick.")] public Transform player;
        [Range(0, 1)] public float lamp = 1;

        /// <summary>Null while this is disabled.</summary>
        public World World { get; private set; }
        public SpeciesFile Species { get; private set; }
        /// <summary>Each creature's transform, by its id; null where its species has no prefab.</summary>
        public Cast<Transform> Cast { get; private set; }

        /// <summary>The time to give commands.</summary>
        public event Action<World> BeforeTick;
        public event Action<WorldEvent> Happened;

        readonly Pacer pacer = new Pacer();

        void OnEnable()
        {
            if (level == null || species == null) throw new InvalidOperationException("HectonWorld needs the level and species files in Data/.");
            byte[] rules = species.bytes;
            var config = new Config
            {
                seed = seed, quality = quality, creatures = creatures, fish = fish, targets = targets, max_species = maxSpecies,
                schools = schools, sites = sites, obstacles = obstacles, host_paths = hostPaths, plumes = plumes,
            };
            World = World.Create(config, level.bytes, rules);
            Species = new SpeciesFile(rules);
            Cast = new Cast<Transform>(Enter, body => { if (body != null) Destroy(body.gameObject); });
        }

        void OnDisable()
        {
            if (World == null) return;
            Cast.Follow(World.Creatures, 0);
            World.Dispose();
            World = null;
        }

        Transform Enter(uint id)
        {
            GameObject prefab = Array.Find(bodies, body => body.species == id).prefab;
            return prefab == null ? null : Instantiate(prefab, transform).transform;
        }

        void Update()
        {
            if (World == null) return;
#if UNITY_EDITOR
            if (Time.frameCount % 30 == 0) ReloadSpecies();
#endif
            for (uint ticks = pacer.Advance(Time.deltaTime); ticks > 0 && World != null; ticks--) Tick();
            for (int index = 0; World != null && index < World.CreatureCount; index++)
            {
                Transform body = Cast[World.Creatures[index].id];
                if (body == null || (World.Creatures[index].flags & CreatureFlags.HostMoves) != 0) continue;
                body.SetPositionAndRotation(pacer.Position(ref World.Creatures[index]).ToUnity(),
                    Quaternion.LookRotation(pacer.Heading(ref World.Creatures[index]).ToUnity()));
            }
        }

        // A listener may disable this, and so end the world, at any of its calls.
        void Tick()
        {
            if (player != null) World.SetTarget(0, player.position.ToHecton(), player.forward.ToHecton(), lamp, 0.4f, 35, 60, 110, false);
            BeforeTick?.Invoke(World);
            if (World == null) return;
            World.Step();
            Cast.Follow(World.Creatures, World.CreatureCount);
            for (WorldEvent next; World != null && World.NextEvent(out next);) Happened?.Invoke(next);
        }

#if UNITY_EDITOR
        void ReloadSpecies()
        {
            Status? status = Species.Reload(World, System.IO.Path.GetFullPath(UnityEditor.AssetDatabase.GetAssetPath(species)));
            if (status == Status.Ok) Debug.Log("Hecton reloaded the species.", this);
            else if (status != null) Debug.LogWarning("Hecton kept the old species: " + status, this);
        }
#endif
    }
}
