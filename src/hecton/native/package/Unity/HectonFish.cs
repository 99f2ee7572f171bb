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

        [Tooltip("School n takes kind n, going round when there are fewer.")] public Kind[] kinds = new Kind[0];
        public float scale = 1, range = 60;
        [Tooltip("By default, the main camera.")] public Camera viewer;

        static readonly int SwimPhase = Shader.PropertyToID("_SwimPhase");
        readonly FishBatch batch = new FishBatch { LeftHanded = true };
        readonly Matrix4x4[] matrices = new Matrix4x4[FishBatch.Size];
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
            fixed (Matrix4x4* first = matrices)
                for (int next = 0, filled; (filled = batch.Fill(fish, count, ref next, (float*)first)) > 0;)
                {
                    phases.SetFloatArray(SwimPhase, batch.Phases);
                    for (int submesh = 0; submesh < kind.materials.Length; submesh++)
                    {
                        var how = new RenderParams(kind.materials[submesh]) { matProps = phases, layer = gameObject.layer, receiveShadows = true };
                        Graphics.RenderMeshInstanced(how, kind.mesh, submesh, matrices, filled);
                    }
                }
        }
    }
}
