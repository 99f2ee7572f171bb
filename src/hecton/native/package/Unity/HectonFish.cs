using UnityEngine;

namespace Hecton
{
    /// <summary>Moves the world's single fish, and draws them as instances.</summary>
    [RequireComponent(typeof(HectonWorld)), DisallowMultipleComponent]
    public sealed class HectonFish : MonoBehaviour
    {
        [System.Serializable]
        public class Kind
        {
            [Tooltip("A forged fish's LOD2.")] public Mesh mesh;
            [Tooltip("The materials of its prefab's LOD2, one for each submesh.")] public Material[] materials = new Material[0];
        }

#pragma warning disable 649 // Unity finds these fields by their names
        struct Pose { public Matrix4x4 objectToWorld, prevObjectToWorld; }
#pragma warning restore 649

        [Tooltip("School n takes kind n, going round when there are fewer.")] public Kind[] kinds = new Kind[0];
        public float scale = 1, range = 60;
        [Tooltip("By default, the main camera.")] public Camera viewer;

        static readonly int SwimPhase = Shader.PropertyToID("_SwimPhase");
        readonly FishBatch batch = new FishBatch { LeftHanded = true };
        readonly Pose[] poses = new Pose[FishBatch.Size];
        MaterialPropertyBlock phases;
        HectonWorld host;
        Fish[] fish = new Fish[0];

        void OnEnable()
        {
            host = GetComponent<HectonWorld>();
            phases = new MaterialPropertyBlock();
        }

        void LateUpdate()
        {
            Camera eye = viewer != null ? viewer : Camera.main;
            if (host.World == null || host.fish == 0 || eye == null) return;
            if (fish.Length < host.fish) fish = new Fish[host.fish];
            batch.Eye = eye.transform.position.ToHecton();
            batch.Range = range;
            batch.Scale = scale;
            batch.LastFrameSeconds = Time.deltaTime;
            host.World.SetCamera(batch.Eye, eye.transform.forward.ToHecton());
            host.World.FlockFish(0, host.World.PrepareFish(Time.deltaTime));
            int count = host.World.ReadFish(fish);
            for (int kind = 0; kind < kinds.Length; kind++)
            {
                batch.Schools = 0;
                for (int school = kind; school < 32; school += kinds.Length) batch.Schools |= 1u << school;
                if (kinds[kind].mesh != null) Draw(kinds[kind], count);
            }
        }

        unsafe void Draw(Kind kind, int count)
        {
            fixed (Pose* first = poses)
                for (int next = 0, filled; (filled = batch.Fill(fish, count, ref next, (float*)first)) > 0;)
                {
                    phases.SetFloatArray(SwimPhase, batch.Phases);
                    for (int submesh = 0; submesh < kind.materials.Length; submesh++)
                    {
                        var how = new RenderParams(kind.materials[submesh])
                        {
                            matProps = phases, layer = gameObject.layer, receiveShadows = true, motionVectorMode = MotionVectorGenerationMode.Object,
                            worldBounds = new Bounds(batch.Eye.ToUnity(), new Vector3(2, 2, 2) * (range + scale)),
                        };
                        Graphics.RenderMeshInstanced(how, kind.mesh, submesh, poses, filled);
                    }
                }
        }
    }
}
