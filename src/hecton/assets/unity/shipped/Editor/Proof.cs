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
        class Report
        {
            public int format = 2;
            public string id, manifest_hash, unity = Application.unityVersion;
            public bool passed;
            public List<string> faults = new List<string>();
        }

        [MenuItem("Tools/Hecton/Prove the Packages")]
        public static void Run()
        {
            string[] manifests = Directory.GetFiles("Assets", "MANIFEST_*.json", SearchOption.AllDirectories);
            Directory.CreateDirectory(Folder);
            int passed = manifests.Count(Prove);
            Debug.Log($"Hecton: {passed} of {manifests.Length} packages match their manifests; see {Folder}/");
            if (Application.isBatchMode) EditorApplication.Exit(passed > 0 && passed == manifests.Length ? 0 : 1);
        }

        static bool Prove(string manifestPath)
        {
            var report = new Report();
            string target = Path.Combine(Folder, Path.GetFileNameWithoutExtension(manifestPath).Substring("MANIFEST_".Length));
            Application.LogCallback listen = (line, trace, kind) => { if (kind != LogType.Log && kind != LogType.Warning) report.faults.Add(line); };
            Application.logMessageReceived += listen;
            try
            {
                AssetDatabase.ImportAsset(Path.GetDirectoryName(manifestPath).Replace('\\', '/'),
                    ImportAssetOptions.ForceUpdate | ImportAssetOptions.ImportRecursive | ImportAssetOptions.ForceSynchronousImport);
                var manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(manifestPath));
                report.id = manifest.id;
                report.manifest_hash = manifest.validation.hash;
                var prefab = AssetDatabase.LoadAssetAtPath<GameObject>(AssetDatabase.GUIDToAssetPath(manifest.prefab_guid));
                if (prefab == null) throw new FileNotFoundException("its prefab did not import");
                report.faults.AddRange(ManifestCheck.Faults(manifest, Describe(prefab)));
                if (SystemInfo.graphicsDeviceType == UnityEngine.Rendering.GraphicsDeviceType.Null)
                    throw new NotSupportedException("nothing can be drawn, so no shader can be proved; leave out -nographics");
                // A shader's variant is compiled, and shows its errors, only once something is drawn with it.
                Material[] materials = MaterialsOf(prefab, Path.GetDirectoryName(manifestPath));
                File.WriteAllBytes(target + ".png", Photograph(prefab, null));
                foreach (Material material in materials.Where(material => material != null)) Photograph(prefab, material);
                report.faults.AddRange(MaterialFaults(materials));
            }
            catch (Exception error) { report.faults.Add(error.Message); }
            finally { Application.logMessageReceived -= listen; }
            report.passed = report.faults.Count == 0;
            foreach (string fault in report.faults) Debug.LogError($"{manifestPath}: {fault}");
            File.WriteAllText(target + ".json", JsonUtility.ToJson(report, true));
            return report.passed;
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

        /// <summary>Those on the prefab, and the moving ones beside it.</summary>
        static Material[] MaterialsOf(GameObject prefab, string folder)
        {
            IEnumerable<Material> beside = Directory.GetFiles(folder, "*.mat").Select(path => AssetDatabase.LoadAssetAtPath<Material>(path.Replace('\\', '/')));
            return prefab.GetComponentsInChildren<Renderer>(true).SelectMany(r => r.sharedMaterials).Concat(beside).Distinct().ToArray();
        }

        static IEnumerable<string> MaterialFaults(Material[] materials)
        {
            foreach (Material material in materials)
            {
                if (material == null) yield return "a material is missing";
                else if (material.shader.name == "Hidden/InternalErrorShader" || ShaderUtil.ShaderHasError(material.shader))
                    yield return $"the shader of {material.name} is missing, or does not compile";
                else if (!material.GetTexturePropertyNames().Any(name => material.GetTexture(name) is Texture2D))
                    yield return $"{material.name} has no texture";
            }
        }

        /// <summary>A PNG of the prefab, all in one material if that is given.</summary>
        static byte[] Photograph(GameObject prefab, Material material)
        {
            bool wasAsync = ShaderUtil.allowAsyncCompilation;
            ShaderUtil.allowAsyncCompilation = false; // or a stand-in shader would be drawn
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
            finally
            {
                studio.Cleanup();
                ShaderUtil.allowAsyncCompilation = wasAsync;
            }
        }
    }
}
