using Unity.Entities;
using Unity.Mathematics;

public struct Diver : IComponentData { public bool Sprinting; public double Air; public short Lamp; }
public struct Hull : IComponentData { public byte Deck; public float3 Centre; }
public struct SaveSlot { public long Tick; public float3 Position; public int Cargo; }
