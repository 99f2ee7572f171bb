// What a material on Hecton/Motion does to a vertex and to a pixel. HectonPasses.hlsl lights and draws it.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "HectonMotion.hlsl"

// The SRP Batcher needs every property here, and the same layout in every pass and variant.
CBUFFER_START(UnityPerMaterial)
    float4 _BaseU, _BaseV, _BumpU, _BumpV, _MaskU, _MaskV, _OcclusionU, _OcclusionV, _EmissionU, _EmissionV;
    float4 _DetailAlbedoMap_ST;
    half4 _BaseColor, _EmissionColor;
    float _SwayMetres, _Pulse, _SwimMetres, _SwimWavelength, _SwimHertz;
    half _BumpScale, _Smoothness, _Metallic, _OcclusionStrength, _Cutoff, _ClearCoatMask, _ClearCoatSmoothness;
    half _Tinted, _Unlit;
CBUFFER_END

TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
TEXTURE2D(_BumpMap); SAMPLER(sampler_BumpMap);
TEXTURE2D(_MetallicGlossMap); SAMPLER(sampler_MetallicGlossMap);
TEXTURE2D(_OcclusionMap); SAMPLER(sampler_OcclusionMap);
TEXTURE2D(_EmissionMap); SAMPLER(sampler_EmissionMap);
TEXTURE2D(_DetailAlbedoMap); SAMPLER(sampler_DetailAlbedoMap);
TEXTURE2D(_DetailNormalMap); SAMPLER(sampler_DetailNormalMap);

#if defined(UNITY_INSTANCING_ENABLED)
    UNITY_INSTANCING_BUFFER_START(Hecton)
        UNITY_DEFINE_INSTANCED_PROP(float, _SwimPhase)
    UNITY_INSTANCING_BUFFER_END(Hecton)
    #define HECTON_PHASE UNITY_ACCESS_INSTANCED_PROP(Hecton, _SwimPhase)
#else
    #define HECTON_PHASE 0.0
#endif

struct HectonVertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 masks : COLOR;
    float2 uv : TEXCOORD0;
    float2 secondUV : TEXCOORD1;
    #if defined(HECTON_MOTION_VECTORS)
        float3 lastPosition : TEXCOORD4;
    #endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// A place on the surface, in world space.
struct HectonPoint
{
    float3 position;
    float3 normal;
    float4 tangent;
    float4 uvs;
    half4 masks;
    half glow;
};

float3 HectonPivot(float4x4 toWorld) { return mul(toWorld, float4(0, 0, 0, 1)).xyz; }

// A vertex in the world. Motion vectors ask for the last frame's too.
float3 HectonMoved(HectonVertex vertex, float4x4 toWorld, float time)
{
    float3 position = vertex.position;
    position.x += HectonSwim(vertex.masks, position.z, _SwimMetres, _SwimWavelength, _SwimHertz * time + HECTON_PHASE);
    float scale = length(mul(toWorld, float4(0, 1, 0, 0)).xyz);
    float3 push = HectonSway(vertex.masks, HectonPivot(toWorld), position.y, _SwayMetres * scale, time);
    return mul(toWorld, float4(position, 1)).xyz + push;
}

half HectonGlow(HectonVertex vertex, float4x4 toWorld, float time)
{
    return HectonPulse(vertex.masks, HectonPivot(toWorld), _Pulse, time);
}

// `u` and `v` are two rows of a matrix. The first one's w chooses the set of UVs.
float2 HectonPlace(float4 uvs, float4 u, float4 v)
{
    float3 uv = float3(u.w > 0.5 ? uvs.zw : uvs.xy, 1);
    return float2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// Colour and opacity. It discards the pixel where the surface is cut away.
half4 HectonBase(HectonPoint at)
{
    half4 base = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, HectonPlace(at.uvs, _BaseU, _BaseV)) * _BaseColor;
    base *= _Tinted > 0.5 ? at.masks : half4(1, 1, 1, 1);
    base.a = AlphaDiscard(base.a, _Cutoff);
    return base;
}

SurfaceData HectonSurface(HectonPoint at, out float3 normal)
{
    half4 base = HectonBase(at);
    SurfaceData surface = (SurfaceData)0;
    surface.albedo = base.rgb;
    surface.alpha = base.a;
    surface.metallic = _Metallic;
    surface.smoothness = _Smoothness;
    surface.normalTS = half3(0, 0, 1);
    surface.occlusion = 1;
    surface.clearCoatMask = _ClearCoatMask;
    surface.clearCoatSmoothness = _ClearCoatSmoothness;
    #if defined(_METALLICSPECGLOSSMAP)
        half4 mask = SAMPLE_TEXTURE2D(_MetallicGlossMap, sampler_MetallicGlossMap, HectonPlace(at.uvs, _MaskU, _MaskV));
        surface.metallic = mask.r;
        surface.smoothness *= mask.a;
    #endif
    #if defined(_NORMALMAP)
        half4 bump = SAMPLE_TEXTURE2D(_BumpMap, sampler_BumpMap, HectonPlace(at.uvs, _BumpU, _BumpV));
        surface.normalTS = UnpackNormalScale(bump, _BumpScale);
    #endif
    #if defined(_OCCLUSIONMAP)
        half lit = SAMPLE_TEXTURE2D(_OcclusionMap, sampler_OcclusionMap, HectonPlace(at.uvs, _OcclusionU, _OcclusionV)).g;
        surface.occlusion = LerpWhiteTo(lit, _OcclusionStrength);
    #endif
    #if defined(_EMISSION)
        half3 glow = SAMPLE_TEXTURE2D(_EmissionMap, sampler_EmissionMap, HectonPlace(at.uvs, _EmissionU, _EmissionV)).rgb;
        surface.emission = glow * _EmissionColor.rgb * at.glow;
    #endif
    #if defined(_DETAIL_MULX2)
        float2 tiled = at.uvs.xy * _DetailAlbedoMap_ST.xy + _DetailAlbedoMap_ST.zw;
        surface.albedo *= 2 * SAMPLE_TEXTURE2D(_DetailAlbedoMap, sampler_DetailAlbedoMap, tiled).rgb;
        half3 relief = UnpackNormal(SAMPLE_TEXTURE2D(_DetailNormalMap, sampler_DetailNormalMap, tiled));
        surface.normalTS = BlendNormalRNM(surface.normalTS, normalize(relief));
    #endif
    float3 bitangent = at.tangent.w * cross(at.normal, at.tangent.xyz);
    normal = SafeNormalize(mul(surface.normalTS, float3x3(at.tangent.xyz, bitangent, at.normal)));
    if (_Unlit > 0.5) // black metal that nothing reaches gives back no light
    {
        surface.emission = base.rgb;
        surface.albedo = 0;
        surface.metallic = 1;
        surface.occlusion = 0;
    }
    return surface;
}
