using System;
using System.Collections.Generic;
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
        public float playerRadius = 0.4f;
        [Tooltip("In a tiled level: how many tiles can be loaded at once, and how many edits it holds.")] public uint tiles = 112, edits = 4096;
        [Tooltip("Tiles are kept loaded this far round each target. 0 leaves that to you.")] public uint tileReach = 128;
        [Tooltip("Under a Resources folder.")] public string tileFolder = "HectonTiles";
        [Tooltip("Bend the bones of eels, and of bodies of 6 m or more, along the way that they have swum.")] public bool bendSpines = true;

        /// <summary>Null while this is disabled.</summary>
        public World World { get; private set; }
        public SpeciesFile Species { get; private set; }
        /// <summary>Each creature's transform, by its id; null where its species has no prefab.</summary>
        public Cast<Transform> Cast { get; private set; }

        /// <summary>The time to give commands.</summary>
        public event Action<World> BeforeTick;
        public event Action<WorldEvent> Happened;

        readonly Pacer pacer = new Pacer();
        readonly Dictionary<Transform, Animator> animators = new Dictionary<Transform, Animator>();
        readonly Dictionary<Transform, HectonSpine> benders = new Dictionary<Transform, HectonSpine>();
        readonly Dictionary<Transform, float> noses = new Dictionary<Transform, float>();
        SpineView[] spines = new SpineView[0];
        static readonly int Speed = Animator.StringToHash("Speed"), Turn = Animator.StringToHash("Turn");
        static readonly int Doing = Animator.StringToHash("Action"), Bite = Animator.StringToHash("bite");

        /// <summary>A new world as this one starts, with every HectonMember under it. The caller disposes of it.</summary>
        public World Open()
        {
            if (level == null || species == null) throw new InvalidOperationException("HectonWorld needs the level and species files in Data/.");
            var config = new Config
            {
                seed = seed, quality = quality, creatures = creatures, fish = fish, targets = targets, max_species = maxSpecies,
                schools = schools, sites = sites, obstacles = obstacles, host_paths = hostPaths, plumes = plumes, tiles = tiles, edits = edits,
            };
            World made = World.Create(config, level.bytes, species.bytes);
            var counts = new Dictionary<Type, uint>();
            foreach (HectonMember member in GetComponentsInChildren<HectonMember>())
            {
                uint index;
                counts.TryGetValue(member.GetType(), out index);
                counts[member.GetType()] = index + 1;
                Status status = member.Place(made, index);
                if (status != Status.Ok) Debug.LogError("Hecton left out " + member.name + ": " + Native.Explain(status), member);
            }
            return made;
        }

        /// <summary>Tells a world where the player is.</summary>
        public void Report(World world)
        {
            if (player != null) world.SetTarget(0, player.position.ToHecton(), player.forward.ToHecton(), lamp, playerRadius, 35, 60, 110, false);
        }

        Func<uint, uint, byte[]> readTile;
        Action<uint, uint, Status> refusedTile;
        Status lastRefusal;

        /// <summary>Loads the tiles round a world's targets, and drops the others.</summary>
        public void Stream(World world)
        {
            if (tileReach > 0) world.Stream(readTile ?? (readTile = ReadTile), refusedTile ?? (refusedTile = RefusedTile), tileReach);
        }

        byte[] ReadTile(uint x, uint z)
        {
            TextAsset file = Resources.Load<TextAsset>(tileFolder + "/" + x + "_" + z + ".htile");
            byte[] bytes = file != null ? file.bytes : null;
            if (file != null) Resources.UnloadAsset(file);
            return bytes;
        }

        void RefusedTile(uint x, uint z, Status status)
        {
            if (status != Status.TilesFull || lastRefusal != status) Debug.LogError("Hecton goes on without tile " + x + "_" + z + ": " + Native.Explain(status), this);
            lastRefusal = status;
        }

        void OnEnable()
        {
            World = Open();
            Species = new SpeciesFile(species.bytes);
            Cast = new Cast<Transform>(Enter, Leave);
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
            if (prefab == null) return null;
            Transform made = Instantiate(prefab, transform).transform;
            noses[made] = 0;
            foreach (SkinnedMeshRenderer skin in made.GetComponentsInChildren<SkinnedMeshRenderer>())
                if (skin.sharedMesh != null)
                    noses[made] = Math.Max(noses[made], Vector3.Dot(skin.transform.TransformPoint(skin.sharedMesh.bounds.max) - made.position, made.forward));
            Animator animator = made.GetComponentInChildren<Animator>();
            RuntimeAnimatorController clips = animator != null ? animator.runtimeAnimatorController : null;
            if (clips != null && clips.name.StartsWith("ANIM_", StringComparison.Ordinal)) // one of your own is yours to drive
                animators[made] = animator;
            return made;
        }

        void Leave(Transform body)
        {
            if (ReferenceEquals(body, null)) return;
            animators.Remove(body);
            benders.Remove(body);
            noses.Remove(body);
            if (body != null) Destroy(body.gameObject);
        }

        /// <summary>The world places a creature by the centre of its head, which is this far ahead of its prefab's origin.</summary>
        float HeadAhead(Transform body, ref CreatureView creature) { return Math.Max(0, noses[body] - creature.radius_m); }

        static void Animate(Animator animator, Gait gait, float tailPhase)
        {
            animator.SetFloat(Speed, gait.Speed, 0.2f, Time.deltaTime);
            animator.SetFloat(Turn, gait.Turn, 0.2f, Time.deltaTime);
            animator.SetInteger(Doing, gait.Action);
            if (gait.Action == Gait.Bites && animator.HasState(0, Bite)) animator.Play(Bite, 0, gait.Bite);
            if (gait.Action == Gait.Swims && !animator.IsInTransition(0) && animator.GetCurrentAnimatorStateInfo(0).loop) animator.Play(0, 0, tailPhase);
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
                Animator animator;
                if (body != null && animators.TryGetValue(body, out animator))
                    Animate(animator, Gait.Of(ref World.Creatures[index]), pacer.TailPhase(ref World.Creatures[index]));
                if (body == null || (World.Creatures[index].flags & CreatureFlags.HostMoves) != 0) continue;
                Vector3 way = pacer.Heading(ref World.Creatures[index]).ToUnity();
                body.SetPositionAndRotation(pacer.Position(ref World.Creatures[index]).ToUnity() - way * HeadAhead(body, ref World.Creatures[index]),
                    Quaternion.LookRotation(way, pacer.Up(ref World.Creatures[index]).ToUnity()));
            }
            foreach (HectonSpine bender in benders.Values) bender.Straighten();
        }

        void LateUpdate()
        {
            if (World == null || !bendSpines) return;
            if (spines.Length < World.Creatures.Length) spines = new SpineView[World.Creatures.Length];
            for (int index = 0, count = World.ReadSpines(spines); index < count; index++)
            {
                Transform body = Cast[spines[index].id];
                if (body == null || !Spine.Bends(ref World.Creatures[index])) continue;
                if (!benders.ContainsKey(body)) benders[body] = new HectonSpine(body, HeadAhead(body, ref World.Creatures[index]));
                benders[body].Bend(ref spines[index]);
            }
        }

        // A listener may disable this, and so end the world, at any of its calls.
        void Tick()
        {
            Report(World);
            BeforeTick?.Invoke(World);
            if (World == null) return;
            Stream(World);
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
