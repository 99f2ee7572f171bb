using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Hecton
{
    /// <summary>The editor loads a game's assembly from memory, so .NET has to be told to look for the library beside it.</summary>
    static class LibraryFinder
    {
#pragma warning disable CA2255 // A Godot game is built as a library, and has no entry point of its own.
        [ModuleInitializer]
        internal static void Listen()
        {
            AssemblyLoadContext context = AssemblyLoadContext.GetLoadContext(typeof(LibraryFinder).Assembly);
            context.ResolvingUnmanagedDll += Find;
            context.Unloading += leaving => leaving.ResolvingUnmanagedDll -= Find; // or the editor could not rebuild the game
        }

        static IntPtr Find(Assembly assembly, string name)
        {
            string file = OperatingSystem.IsWindows() ? "hecton.dll" : OperatingSystem.IsMacOS() ? "libhecton.dylib" : "libhecton.so";
            return name == "hecton" && NativeLibrary.TryLoad(Path.Combine(AppContext.BaseDirectory, file), out IntPtr library) ? library : IntPtr.Zero;
        }
    }
}
