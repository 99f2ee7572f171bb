using UnityEngine;
#if ENABLE_INPUT_SYSTEM && HECTON_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

namespace Hecton
{
    /// <summary>A small player: WASD, space and Ctrl swim, the mouse looks, Shift sprints and F is the lamp. Death starts it again.</summary>
    [RequireComponent(typeof(CharacterController))]
    public sealed class HectonDiver : MonoBehaviour
    {
        public Swimmer swimmer = new Swimmer();
        public HectonWorld world;
        public Transform eyes;
        public Light lamp;
        public float surfaceY;
        [Tooltip("There is air within 3 m of each, and at the surface.")] public Transform[] air = new Transform[0];
        public AudioClip call, windUp, bite;

        CharacterController body;
        Vector3 start;
        float pitch, yaw;

        void OnEnable()
        {
            body = GetComponent<CharacterController>();
            start = transform.position;
            yaw = eyes.eulerAngles.y;
            world.BeforeTick += Live;
            world.Happened += Hear;
            Cursor.lockState = CursorLockMode.Locked;
        }

        void OnDisable()
        {
            world.BeforeTick -= Live;
            world.Happened -= Hear;
            Cursor.lockState = CursorLockMode.None;
        }

        void Update()
        {
#if ENABLE_INPUT_SYSTEM && HECTON_INPUT_SYSTEM
            Keyboard keys = Keyboard.current;
            if (keys == null || Mouse.current == null) return;
            Vector2 look = Mouse.current.delta.ReadValue() * 0.14f;
            var stroke = new Vector3(keys.dKey.ReadValue() - keys.aKey.ReadValue(), keys.spaceKey.ReadValue() - keys.leftCtrlKey.ReadValue(),
                keys.wKey.ReadValue() - keys.sKey.ReadValue());
            bool sprints = keys.leftShiftKey.isPressed, switches = keys.fKey.wasPressedThisFrame;
#else
            Vector2 look = new Vector2(Input.GetAxisRaw("Mouse X"), Input.GetAxisRaw("Mouse Y")) * 1.4f;
            var stroke = new Vector3(Input.GetAxisRaw("Horizontal"), (Input.GetKey(KeyCode.Space) ? 1 : 0) - (Input.GetKey(KeyCode.LeftControl) ? 1 : 0),
                Input.GetAxisRaw("Vertical"));
            bool sprints = Input.GetKey(KeyCode.LeftShift), switches = Input.GetKeyDown(KeyCode.F);
#endif
            eyes.rotation = Quaternion.Euler(pitch = Mathf.Clamp(pitch - look.y, -86, 86), yaw += look.x, 0);
            lamp.enabled ^= switches;
            world.lamp = lamp.enabled ? 1 : 0;
            Vector3 wish = eyes.rotation * new Vector3(stroke.x, 0, stroke.z) + new Vector3(0, stroke.y, 0);
            swimmer.Stroke(wish.ToHecton(), sprints, Time.deltaTime);
            Vector3 step = swimmer.Velocity.ToUnity() * Time.deltaTime;
            step.y = Mathf.Min(step.y, surfaceY - body.radius - transform.position.y);
            body.Move(step);
            if (swimmer.Health > 0) return;
            swimmer.Air = swimmer.Health = 1;
            transform.position = start;
            Physics.SyncTransforms();
        }

        void Live(World running)
        {
            Vector3 at = transform.position;
            bool hasAir = at.y > surfaceY - 1;
            foreach (Transform place in air) hasAir |= place != null && (place.position - at).sqrMagnitude < 9;
            swimmer.Live(running, at.ToHecton(), body.radius, surfaceY - at.y, hasAir);
        }

        void Hear(WorldEvent happened)
        {
            swimmer.Hear(happened);
            AudioClip sound = happened.kind == EventKind.Call ? call : happened.kind == EventKind.WindUp ? windUp
                : happened.kind == EventKind.Damage ? bite : null;
            // A sound made at a point fades from 1 m, so a far one is brought nearer along its line.
            Vector3 way = happened.position.ToUnity() - transform.position;
            if (sound != null) AudioSource.PlayClipAtPoint(sound, transform.position + way * 0.08f);
        }
    }
}
