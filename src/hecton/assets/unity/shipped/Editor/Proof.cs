using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Hecton.Assets
{
    /// <summary>
    /// Imports every package afresh, holds it to its manifest, and writes a report and a picture into HectonProof/.
    /// Unity -batchmode -projectPath GAME -executeMethod Hecton.Assets.Proof.Run
    /// </summary>
    public static class Proof
    {
        const string Folder = "HectonProof";
        const int PictureSize = 512;

        [Serializable]
        public class Report
        {
            public int format = 2;
            public string id, manifest_hash, unity = Application.unityVersion;
            public bool passed;
            public List<string> faults = new List<string>();
        }

        /// <summary>Fills in a report on a JSON file, and returns a PNG.</summary>
        public delegate byte[] Prover(string path, Report report);

        /// <summary>By the start of the names of the files that each proves.</summary>
        public static readonly Dictionary<string, Prover> Provers = new Dictionary<string, Prover> { { "MANIFEST_", ProvePackage } };

        [MenuItem("Tools/Hecton/Prove the Packages")]
        public static void Run()
        {
            Directory.CreateDirectory(Folder);
            bool[] passed = Provers.SelectMany(kind => Directory.GetFiles("Assets", kind.Key + "*.json", SearchOption.AllDirectories)
                .Select(path => Prove(path.Replace('\\', '/'), kind.Value))).ToArray();
            Debug.Log($"Hecton: {passed.Count(one => one)} of {passed.Length} packages and scenes passed; see {Folder}/");
            if (Application.isBatchMode) EditorApplication.Exit(passed.Length > 0 && passed.All(one => one) ? 0 : 1);
        }

        static bool Prove(string path, Prover prover)
        {
            var report = new Report();
            string name = Path.GetFileNameWithoutExtension(path);
            string target = Path.Combine(Folder, name.StartsWith("MANIFEST_", StringComparison.Ordinal) ? name.Substring("MANIFEST_".Length) : name);
            Application.LogCallback listen = (line, trace, kind) => { if (kind != LogType.Log && kind != LogType.Warning) report.faults.Add(line); };
            Application.logMessageReceived += listen;
            bool wasAsync = ShaderUtil.allowAsyncCompilation;
            ShaderUtil.allowAsyncCompilation = false; // or a stand-in shader would be drawn
            try
            {
                if (SystemInfo.graphicsDeviceType == UnityEngine.Rendering.GraphicsDeviceType.Null)
                    throw new NotSupportedException("nothing can be drawn, so no shader can be proved; leave out -nographics");
                AssetDatabase.ImportAsset(Path.GetDirectoryName(path).Replace('\\', '/'),
                    ImportAssetOptions.ForceUpdate | ImportAssetOptions.ImportRecursive | ImportAssetOptions.ForceSynchronousImport);
                File.WriteAllBytes(target + ".png", prover(path, report));
            }
            catch (Exception error) { report.faults.Add(error.Message); }
            finally
            {
                Application.logMessageReceived -= listen;
                ShaderUtil.allowAsyncCompilation = wasAsync;
            }
            report.passed = report.faults.Count == 0;
            foreach (string fault in report.faults) Debug.LogError($"{path}: {fault}");
            File.WriteAllText(target + ".json", JsonUtility.ToJson(report, true));
            return report.passed;
        }

        static byte[] ProvePackage(string path, Report report)
        {
            var manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(path));
            report.id = manifest.id;
            report.manifest_hash = manifest.validation.hash;
            var prefab = AssetDatabase.LoadAssetAtPath<GameObject>(AssetDatabase.GUIDToAssetPath(manifest.prefab_guid));
            if (prefab == null) throw new FileNotFoundException("its prefab did not import");
            report.faults.AddRange(ManifestCheck.Faults(manifest, Describe(prefab)));
            // A shader's variant is compiled, and shows its errors, only once something is drawn with it.
            Material[] materials = prefab.GetComponentsInChildren<Renderer>(true).SelectMany(r => r.sharedMaterials).Distinct().ToArray();
            foreach (Material material in materials.Where(material => material != null)) Photograph(prefab, material);
            report.faults.AddRange(MaterialFaults(materials));
            return Photograph(prefab, null);
        }

        static Imported Describe(GameObject prefab)
        {
            var found = new Imported();
            foreach (LOD lod in prefab.GetComponent<LODGroup>().GetLODs())
            {
                Mesh[] meshes = lod.renderers.Select(MeshOf).Where(mesh => mesh != null).ToArray();
                found.Lods.Add(new Manifest.Lod
                {
                    triangles = meshes.Sum(mesh => mesh.triangles.Length / 3),
                    vertices = meshes.Sum(mesh => mesh.vertexCount),
                    screen_height = lod.screenRelativeTransitionHeight,
                });
            }
            foreach (Transform node in prefab.GetComponentsInChildren<Transform>(true))
            {
                Vector3 at = prefab.transform.InverseTransformPoint(node.position);
                Collider shape = node.GetComponent<Collider>();
                var hull = shape as MeshCollider;
                string kind = shape is BoxCollider ? "box" : shape is SphereCollider ? "sphere" : shape is CapsuleCollider ? "capsule"
                    : hull != null && hull.convex && hull.sharedMesh != null ? "hull" : "";
                found.Nodes.Add(new Manifest.Node { name = node.name, position = new[] { at.x, at.y, at.z }, kind = kind, trigger = kind != "" && shape.isTrigger });
            }
            Animator animator = prefab.GetComponent<Animator>();
            bool plays = animator != null && animator.runtimeAnimatorController != null;
            foreach (AnimationClip clip in plays ? animator.runtimeAnimatorController.animationClips : new AnimationClip[0])
                found.Clips.Add(new Manifest.Clip { name = clip.name, seconds = clip.length });
            return found;
        }

        static Mesh MeshOf(Renderer renderer)
        {
            var skinned = renderer as SkinnedMeshRenderer;
            return skinned != null ? skinned.sharedMesh : renderer.GetComponent<MeshFilter>().sharedMesh;
        }

        public static IEnumerable<string> MaterialFaults(IEnumerable<Material> materials)
        {
            foreach (Material material in materials)
            {
                if (material == null) yield return "a material is missing";
                else if (material.shader.name == "Hidden/InternalErrorShader" || ShaderUtil.ShaderHasError(material.shader))
                    yield return $"the shader of {material.name} is missing, or does not compile";
                else if (material.IsKeywordEnabled("_NORMALMAP") && material.HasTexture("_BumpMap") && material.GetTexture("_BumpMap") == null)
                    yield return $"the textures of {material.name} did not import";
            }
        }

        /// <summary>A PNG of the prefab, all in one material if that is given.</summary>
        static byte[] Photograph(GameObject prefab, Material material)
        {
            var studio = new PreviewRenderUtility();
            try
            {
                GameObject copy = studio.InstantiatePrefabInScene(prefab);
                LODGroup group = copy.GetComponent<LODGroup>();
                group.ForceLOD(0);
                if (material != null)
                    foreach (Renderer renderer in copy.GetComponentsInChildren<Renderer>(true))
                        renderer.sharedMaterials = renderer.sharedMaterials.Select(_ => material).ToArray();
                studio.camera.fieldOfView = 30;
                studio.camera.nearClipPlane = 0.1f * group.size;
                studio.camera.farClipPlane = 10 * group.size;
                studio.camera.transform.position = group.localReferencePoint + new Vector3(-1.4f, 0.9f, 2.2f) * group.size;
                studio.camera.transform.LookAt(group.localReferencePoint);
                studio.lights[0].transform.rotation = Quaternion.Euler(45, 170, 0);
                studio.lights[0].intensity = 1.5f;
                studio.BeginStaticPreview(new Rect(0, 0, PictureSize, PictureSize));
                studio.Render(true);
                Texture2D picture = studio.EndStaticPreview();
                byte[] png = picture.EncodeToPNG();
                UnityEngine.Object.DestroyImmediate(picture);
                return png;
            }
            finally { studio.Cleanup(); }
        }
    }
}
