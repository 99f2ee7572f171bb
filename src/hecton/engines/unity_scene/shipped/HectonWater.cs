using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Hecton
{
    /// <summary>
    /// The sea round whichever camera looks: sunlight, depth colour, fog, caustics, shafts, the surface, specks and plumes.
    /// It is drawn over the finished picture of all that is opaque, so it works on your own materials too.
    /// </summary>
    [ExecuteAlways]
    public sealed class HectonWater : MonoBehaviour
    {
        // It draws nothing. Asking for depth this early has URP copy it before the water, whatever the renderer's settings.
        sealed class NeedsDepth : ScriptableRenderPass
        {
            public NeedsDepth()
            {
                renderPassEvent = RenderPassEvent.AfterRenderingSkybox;
                ConfigureInput(ScriptableRenderPassInput.Depth);
            }

            public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) { }
#if !UNITY_6000_3_OR_NEWER
            [Obsolete("For URP's compatibility mode")]
            public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData) { }
#endif
        }

        enum Part { Dims, Adds, Specks, Bubbles, Smoke }

        const int PlumeQuads = 48;

        [Tooltip("The height of the water's surface.")] public float surfaceY;
        [Tooltip("1 gives 45 m of visibility, and 2 half of that.")] public float murk = 1;
        [Tooltip("1 leaves half the daylight at 35 m down, and 2 at half that depth.")] public float dusk = 1;
        [Tooltip("Nothing shows beyond this.")] public float far = 64;
        [Range(0, 64)] public int shaftSteps = 14;
        public int specks = 1500;
        [Tooltip("The water's clarity and tint at 64 x 64 places, and then in caves.")] public TextAsset biomes;
        public float biomesSize = 256;
        [Tooltip("The way that the water runs, in x and z, of length 1. Sand is rippled across it.")] public Vector2 current;
        public Light sun;
        public Transform[] bubbles = new Transform[0], smoke = new Transform[0];
        public Shader shader;
        public Texture2D waves;
        public Texture2DArray caustics;

        static readonly int Sea = Shader.PropertyToID("_Sea"), Sun = Shader.PropertyToID("_Sun"), Origin = Shader.PropertyToID("_Origin");
        readonly Material[] parts = new Material[5];
        MaterialPropertyBlock values;
        NeedsDepth depth;
        static readonly int Tint = Shader.PropertyToID("_Tint");
        static readonly Vector3[] Skyward = { new Vector3(1, 1, 0), new Vector3(-1, 1, 0), new Vector3(0, 1, 1), new Vector3(0, 1, -1) };
        readonly float[] biome = { 1, 1, 1, 1 }; // clarity and tint
        byte[] biomeBytes;

        // Where rock shuts out the sky, the water is that of caves.
        void Update()
        {
            if (biomeBytes == null || Camera.main == null) return;
            Vector3 at = Camera.main.transform.position;
            bool isRoofed = true;
            foreach (Vector3 way in Skyward) isRoofed = isRoofed && Physics.Raycast(at, way, 42);
            int x = (int)Mathf.Clamp((0.5f - at.x / biomesSize) * 63 + 0.5f, 0, 63), z = (int)Mathf.Clamp((0.5f + at.z / biomesSize) * 63 + 0.5f, 0, 63);
            for (int part = 0; part < 4; part++)
                biome[part] = Mathf.Lerp(biome[part], biomeBytes[4 * (isRoofed ? 4096 : 64 * z + x) + part] / 128f, Mathf.Min(1, Time.deltaTime));
        }

        /// <summary>Not previews, probes or a prefab's own stage.</summary>
        public static bool Shows(Camera eye, GameObject thing)
        {
            return (eye.cameraType == CameraType.Game || eye.cameraType == CameraType.SceneView) && (!eye.scene.IsValid() || eye.scene == thing.scene);
        }

        /// <summary>The share of each colour of daylight that reaches a height. The shader has the same formula.</summary>
        public Color Daylight(float y)
        {
            float down = Mathf.Max(surfaceY - y, 0) * dusk, deep = Mathf.Max(down - 15, 0);
            return new Color(Mathf.Exp(-0.015f * down - 0.1f * deep), Mathf.Exp(-0.006f * down - 0.06f * deep), Mathf.Exp(-0.004f * down - 0.046f * deep));
        }

        void OnEnable()
        {
            if (shader == null || sun == null) return;
            Shader.SetGlobalVector("_HectonCurrent", new Vector4(current.x, current.y, 0, 0));
            values = new MaterialPropertyBlock();
            depth = new NeedsDepth();
            biomeBytes = biomes != null ? biomes.bytes : null;
            for (int part = 0; part < parts.Length; part++)
            {
                bool isVeil = part <= (int)Part.Adds;
                parts[part] = new Material(shader) { hideFlags = HideFlags.HideAndDontSave, renderQueue = isVeil ? 2501 + part : 3000 };
                parts[part].SetFloat("_Part", part);
                parts[part].SetFloat("_SrcBlend", (float)(part == (int)Part.Dims ? BlendMode.DstColor : BlendMode.One));
                parts[part].SetFloat("_DstBlend", (float)(part == (int)Part.Dims ? BlendMode.Zero : BlendMode.OneMinusSrcAlpha));
                parts[part].SetFloat("_ZTest", (float)(isVeil ? CompareFunction.Always : CompareFunction.LessEqual));
                parts[part].SetTexture("_Waves", waves);
                parts[part].SetTexture("_Caustics", caustics);
            }
            RenderPipelineManager.beginCameraRendering += Draw;
        }

        void OnDisable()
        {
            RenderPipelineManager.beginCameraRendering -= Draw;
            foreach (Material part in parts) CoreUtils.Destroy(part);
        }

        void Draw(ScriptableRenderContext context, Camera eye)
        {
            if (!Shows(eye, gameObject)) return;
            ScriptableRenderer renderer = eye.GetUniversalAdditionalCameraData().scriptableRenderer;
            if (renderer != null) renderer.EnqueuePass(depth);
            Vector3 at = eye.transform.position, toSun = -sun.transform.forward;
            Color light = Daylight(at.y) * Mathf.Min(biome[2] * biome[2] + 0.1f, 1);
            if (Application.isPlaying) // in the Editor, this would be an edit of the scene
            {
                sun.color = (new Color(1, 0.89f, 0.73f) * light).gamma;
                RenderSettings.ambientLight = (new Color(0.32f, 0.54f, 0.69f) * light * Mathf.Lerp(0.8f, 2.6f, 1 - light.b)).gamma;
            }
            values.SetVector(Sea, new Vector4(surfaceY, murk / biome[0], dusk, far));
            values.SetVector(Tint, new Vector4(biome[1], biome[2], biome[3], 1));
            values.SetVector(Sun, new Vector4(toSun.x, toSun.y, toSun.z, shaftSteps));
            Quads(Part.Dims, 1, eye, at);
            Quads(Part.Adds, 1, eye, at);
            Quads(Part.Specks, specks, eye, at);
            foreach (Transform plume in bubbles) if (plume != null) Quads(Part.Bubbles, PlumeQuads, eye, plume.position);
            foreach (Transform plume in smoke) if (plume != null) Quads(Part.Smoke, PlumeQuads, eye, plume.position);
        }

        void Quads(Part part, int count, Camera eye, Vector3 at)
        {
            if (count <= 0 || (at - eye.transform.position).sqrMagnitude > 45 * 45) return;
            values.SetVector(Origin, new Vector4(at.x, at.y, at.z, count));
            var how = new RenderParams(parts[(int)part])
            {
                camera = eye, layer = gameObject.layer, matProps = values, worldBounds = new Bounds(at, new Vector3(20, 20, 20)),
            };
            Graphics.RenderPrimitives(how, MeshTopology.Triangles, 6 * count);
        }
    }
}
