using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Hecton
{
    /// <summary>Draws tens of thousands of corals, plants and stones as instances, round whichever camera looks.</summary>
    /// <remarks>In Play mode, the large and hard ones near the main camera get unseen copies of their prefabs, to collide with.</remarks>
    [ExecuteAlways]
    public sealed class HectonDressing : MonoBehaviour
    {
        [Serializable]
        public class Look
        {
            [Tooltip("Leave it empty to hide this asset at this level.")] public Mesh mesh;
            public Material[] materials = new Material[0];
        }

        [Serializable]
        public class Solid
        {
            public int asset;
            public GameObject prefab;
            [NonSerialized] public readonly List<GameObject> Copies = new List<GameObject>(64);
        }

        const float Slack = 2; // metres that the camera may move before the instances are dealt out again

        public TextAsset stands;
        [Tooltip("Four levels of detail for each asset.")] public Look[] looks = new Look[0];
        [Tooltip("How many of its own radii away a thing takes each further level, and is no longer drawn.")]
        public float[] radii = { 3, 9, 17, 75 };
        public float far = 64;
        public bool shadows = true;
        public Solid[] solids = new Solid[0];
        [Tooltip("What is smaller stops nothing.")] public float solidRadius = 1;

        readonly Matrix4x4[] matrices = new Matrix4x4[FishBatch.Size];
        readonly List<Dealer> dealers = new List<Dealer>();
        readonly List<Dealer.Stand> near = new List<Dealer.Stand>(256);
        Dealer own;
        Vector3? dealtAt, embodiedAt;

        void OnEnable()
        {
            if (stands != null) Add(own = new Dealer(stands.bytes));
            RenderPipelineManager.beginCameraRendering += Draw;
        }

        void OnDisable()
        {
            Remove(own);
            RenderPipelineManager.beginCameraRendering -= Draw;
        }

        /// <summary>Draws more stands, such as those of one tile of the ground.</summary>
        public void Add(Dealer dealer)
        {
            dealer.Radii = radii;
            dealer.Far = far;
            dealers.Add(dealer);
            dealtAt = embodiedAt = null;
            if (!Application.isPlaying) return;
            // Enough for its densest place and a margin, so that swimming there makes no garbage.
            foreach (Solid solid in solids) Stock(solid, dealer.MostNear(solid.asset, solidRadius, near) * 3 / 2);
        }

        public void Remove(Dealer dealer) { dealers.Remove(dealer); }

        void Update()
        {
            if (!Application.isPlaying || Camera.main == null) return;
            Vector3 at = Camera.main.transform.position;
            if (embodiedAt != null && (at - embodiedAt.Value).sqrMagnitude <= Slack * Slack) return;
            embodiedAt = at;
            foreach (Solid solid in solids)
            {
                near.Clear();
                foreach (Dealer dealer in dealers) dealer.Near(at.ToHecton(), solid.asset, solidRadius, near);
                Stock(solid, near.Count);
                for (int index = 0; index < solid.Copies.Count; index++)
                {
                    if (index < near.Count) Place(solid.Copies[index].transform, near[index]);
                    solid.Copies[index].SetActive(index < near.Count);
                }
            }
            Physics.SyncTransforms();
        }

        void Stock(Solid solid, int count)
        {
            while (solid.Copies.Count < count)
            {
                GameObject copy = Instantiate(solid.prefab, transform);
                foreach (Renderer part in copy.GetComponentsInChildren<Renderer>()) part.enabled = false;
                copy.SetActive(false);
                solid.Copies.Add(copy);
            }
        }

        static void Place(Transform copy, Dealer.Stand stand)
        {
            Vector3 up = stand.Up.ToUnity();
            copy.SetPositionAndRotation(stand.Position.ToUnity(), Quaternion.LookRotation(stand.Forward.ToUnity(), up));
            copy.localScale = new Vector3(1, 1, 1) * (float)Math.Sqrt(up.sqrMagnitude);
        }

        void Draw(ScriptableRenderContext context, Camera eye)
        {
            if (!HectonWater.Shows(eye, gameObject)) return;
            Vector3 at = eye.transform.position;
            bool isStale = dealtAt == null || (at - dealtAt.Value).sqrMagnitude > Slack * Slack;
            if (isStale) dealtAt = at;
            foreach (Dealer dealer in dealers)
            {
                if (isStale) dealer.Deal(at.ToHecton());
                Draw(dealer, eye, at);
            }
        }

        unsafe void Draw(Dealer dealer, Camera eye, Vector3 at)
        {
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
