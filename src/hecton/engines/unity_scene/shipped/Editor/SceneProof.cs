using System;
using System.IO;
using System.Linq;
using Hecton.Assets;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Hecton
{
    /// <summary>The proof's part for a SCENE_*.json: it opens the scene, draws it and each material, and runs its world.</summary>
    public static class SceneProof
    {
        [Serializable]
        public class Expected { public string id, hash, scene_guid, base_guid, state_hash; public int ticks; }

        [InitializeOnLoadMethod]
        static void Join() { Proof.Provers["SCENE_"] = Prove; }

        /// <summary>The hash of a host's world after some ticks, with the player at rest.</summary>
        public static string HashAfter(HectonWorld host, int ticks)
        {
            using (World world = host.Open())
            {
                for (int tick = 0; tick < ticks; tick++)
                {
                    host.Report(world);
                    host.Stream(world);
                    world.Step();
                }
                return world.StateHash().ToString("x16");
            }
        }

        static byte[] Prove(string path, Proof.Report report)
        {
            var expected = JsonUtility.FromJson<Expected>(File.ReadAllText(path));
            report.id = expected.id;
            report.manifest_hash = expected.hash;
            if (!Application.isBatchMode && !EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo())
                throw new OperationCanceledException("the open scene has changes that were not saved");
            string scene = AssetDatabase.GUIDToAssetPath(expected.scene_guid);
            GameObject[] roots = EditorSceneManager.OpenScene(scene, OpenSceneMode.Single).GetRootGameObjects();
            foreach (Transform node in roots.SelectMany(root => root.GetComponentsInChildren<Transform>(true)))
                if (PrefabUtility.IsPrefabAssetMissing(node.gameObject) || GameObjectUtility.GetMonoBehavioursWithMissingScriptCount(node.gameObject) > 0)
                    report.faults.Add($"{node.name} has lost its prefab or a script");

            // The scene is yours to change, so the hash is that of the prefab that it starts from.
            var written = AssetDatabase.LoadAssetAtPath<GameObject>(AssetDatabase.GUIDToAssetPath(expected.base_guid));
            GameObject copy = UnityEngine.Object.Instantiate(written);
            string found = HashAfter(copy.GetComponentInChildren<HectonWorld>(), expected.ticks);
            UnityEngine.Object.DestroyImmediate(copy);
            if (found != expected.state_hash)
                report.faults.Add($"its world ends at {found}, not {expected.state_hash}; if it was exported since, run `hecton scene` again");

            Camera eye = roots.SelectMany(root => root.GetComponentsInChildren<Camera>()).FirstOrDefault();
            if (eye == null) throw new InvalidOperationException("it has no camera");
            byte[] png = Photograph(eye);
            string[] used = AssetDatabase.GetDependencies(scene, true);
            Material[] materials = used.Where(one => one.EndsWith(".mat", StringComparison.Ordinal)).Select(AssetDatabase.LoadAssetAtPath<Material>).ToArray();
            GameObject ball = GameObject.CreatePrimitive(PrimitiveType.Sphere);
            ball.transform.position = eye.transform.position + eye.transform.forward * 2;
            foreach (Material material in materials)
            {
                ball.GetComponent<Renderer>().sharedMaterials = new[] { material };
                Photograph(eye);
            }
            UnityEngine.Object.DestroyImmediate(ball);
            report.faults.AddRange(Proof.MaterialFaults(materials));
            foreach (Shader shader in used.Where(one => one.EndsWith(".shader", StringComparison.Ordinal)).Select(AssetDatabase.LoadAssetAtPath<Shader>))
                if (ShaderUtil.ShaderHasError(shader)) report.faults.Add($"{shader.name} does not compile");
            return png;
        }

        static byte[] Photograph(Camera eye)
        {
            RenderTexture film = RenderTexture.GetTemporary(960, 540, 24), before = RenderTexture.active;
            var picture = new Texture2D(film.width, film.height, TextureFormat.RGB24, false);
            try
            {
                eye.targetTexture = film;
                eye.Render();
                RenderTexture.active = film;
                picture.ReadPixels(new Rect(0, 0, film.width, film.height), 0, 0);
                return picture.EncodeToPNG();
            }
            finally
            {
                eye.targetTexture = null;
                RenderTexture.active = before;
                RenderTexture.ReleaseTemporary(film);
                UnityEngine.Object.DestroyImmediate(picture);
            }
        }
    }
}
