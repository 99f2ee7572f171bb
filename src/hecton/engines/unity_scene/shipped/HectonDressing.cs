using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Hecton
{
    /// <summary>Draws tens of thousands of corals, plants and stones as instances, round whichever camera looks.</summary>
    [ExecuteAlways]
    public sealed class HectonDressing : MonoBehaviour
    {
        [Serializable]
        public class Look
        {
            [Tooltip("Leave it empty to hide this asset at this level.")] public Mesh mesh;
            public Material[] materials = new Material[0];
        }

        const float Slack = 2; // metres that the camera may move before the instances are dealt out again

        public TextAsset stands;
        [Tooltip("Four levels of detail for each asset.")] public Look[] looks = new Look[0];
        [Tooltip("How many of its own radii away a thing takes each further level, and is no longer drawn.")]
        public float[] radii = { 3, 9, 17, 75 };
        public float far = 64;
        public bool shadows = true;

        readonly Matrix4x4[] matrices = new Matrix4x4[FishBatch.Size];
        Dealer dealer;
        Vector3? dealtAt;

        void OnEnable()
        {
            dealer = stands != null ? new Dealer(stands.bytes) { Radii = radii, Far = far } : null;
            dealtAt = null;
            RenderPipelineManager.beginCameraRendering += Draw;
        }

        void OnDisable() { RenderPipelineManager.beginCameraRendering -= Draw; }

        unsafe void Draw(ScriptableRenderContext context, Camera eye)
        {
            if (dealer == null || !HectonWater.Shows(eye, gameObject)) return;
            Vector3 at = eye.transform.position;
            if (dealtAt == null || (at - dealtAt.Value).sqrMagnitude > Slack * Slack) dealer.Deal((dealtAt = at).Value.ToHecton());
            for (int batch = 0; batch < Math.Min(looks.Length, dealer.Starts.Length - 1); batch++)
                for (int first = dealer.Starts[batch]; looks[batch].mesh != null && first < dealer.Starts[batch + 1]; first += matrices.Length)
                {
                    int count = Math.Min(matrices.Length, dealer.Starts[batch + 1] - first), bytes = count * sizeof(Matrix4x4);
                    fixed (float* from = &dealer.Matrices[first * Dealer.MatrixFloats])
                    fixed (Matrix4x4* to = matrices) Buffer.MemoryCopy(from, to, bytes, bytes);
                    for (int submesh = 0; submesh < looks[batch].materials.Length; submesh++)
                    {
                        var how = new RenderParams(looks[batch].materials[submesh])
                        {
                            camera = eye, layer = gameObject.layer, receiveShadows = true, motionVectorMode = MotionVectorGenerationMode.Object,
                            shadowCastingMode = shadows && batch % Dealer.Levels < 2 ? ShadowCastingMode.On : ShadowCastingMode.Off,
                            worldBounds = new Bounds(at, new Vector3(3, 3, 3) * far),
                        };
                        Graphics.RenderMeshInstanced(how, looks[batch].mesh, submesh, matrices, count);
                    }
                }
        }
    }
}
