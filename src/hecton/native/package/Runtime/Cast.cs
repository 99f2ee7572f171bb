using System;
using System.Collections.Generic;

namespace Hecton
{
    /// <summary>Keeps one of the engine's objects for each creature. It makes no garbage while none comes or goes.</summary>
    public sealed class Cast<TBody>
    {
        readonly Func<uint, TBody> enter;
        readonly Action<TBody> leave;
        Dictionary<uint, TBody> bodies = new Dictionary<uint, TBody>(), before = new Dictionary<uint, TBody>();

        /// <param name="enter">Makes a body for a species id.</param>
        public Cast(Func<uint, TBody> enter, Action<TBody> leave)
        {
            this.enter = enter;
            this.leave = leave;
        }

        public TBody this[uint creature] { get { return bodies[creature]; } }

        public void Follow(CreatureView[] creatures, int count)
        {
            Dictionary<uint, TBody> spare = before;
            before = bodies;
            bodies = spare;
            for (int index = 0; index < count; index++)
            {
                TBody body;
                uint id = creatures[index].id;
                bodies[id] = before.TryGetValue(id, out body) ? body : enter(creatures[index].species);
                before.Remove(id);
            }
            foreach (KeyValuePair<uint, TBody> gone in before) leave(gone.Value);
            before.Clear();
        }
    }
}
