// The passes of Hecton/Motion. They call URP's shader library, and none of Lit's own passes, which bring Lit's properties.
#include "HectonSurface.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#if defined(LOD_FADE_CROSSFADE)
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/LODCrossFade.hlsl"
#endif
#if defined(HECTON_MOTION_VECTORS)
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/MotionVectorsCommon.hlsl"
#elif defined(HECTON_META)
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/MetaInput.hlsl"
#elif defined(HECTON_SHADOW)
    float3 _LightDirection, _LightPosition;
#endif

struct HectonPixel
{
    float4 positionCS : SV_POSITION;
    float4 positionAndGlow : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 tangent : TEXCOORD2;
    float4 uvs : TEXCOORD3;
    half4 masks : TEXCOORD4;
    #if defined(HECTON_FORWARD)
        half4 lightAndFog : TEXCOORD5;
        DECLARE_LIGHTMAP_OR_SH(lightmapUV, ambient, 6);
        #if defined(USE_APV_PROBE_OCCLUSION)
            float4 probeOcclusion : TEXCOORD7;
        #endif
    #elif defined(HECTON_MOTION_VECTORS)
        float4 now : TEXCOORD5;
        float4 before : TEXCOORD6;
    #endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

HectonPixel HectonVertexStage(HectonVertex vertex)
{
    HectonPixel pixel = (HectonPixel)0;
    UNITY_SETUP_INSTANCE_ID(vertex);
    UNITY_TRANSFER_INSTANCE_ID(vertex, pixel);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(pixel);
    float3 position = HectonMoved(vertex, UNITY_MATRIX_M, _TimeParameters.x);
    pixel.positionCS = TransformWorldToHClip(position);
    pixel.positionAndGlow = float4(position, HectonGlow(vertex, UNITY_MATRIX_M, _TimeParameters.x));
    pixel.normal = TransformObjectToWorldNormal(vertex.normal);
    pixel.tangent = float4(TransformObjectToWorldDir(vertex.tangent.xyz), vertex.tangent.w * GetOddNegativeScale());
    pixel.uvs = float4(vertex.uv, vertex.secondUV);
    pixel.masks = vertex.masks;
    #if defined(HECTON_FORWARD)
        pixel.lightAndFog = half4(VertexLighting(position, pixel.normal), ComputeFogFactor(pixel.positionCS.z));
        OUTPUT_LIGHTMAP_UV(vertex.secondUV, unity_LightmapST, pixel.lightmapUV);
        OUTPUT_SH4(position, pixel.normal, GetWorldSpaceNormalizeViewDir(position), pixel.ambient, pixel.probeOcclusion);
    #elif defined(HECTON_SHADOW)
        #if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
            float3 toLight = normalize(_LightPosition - position);
        #else
            float3 toLight = _LightDirection;
        #endif
        pixel.positionCS = ApplyShadowClamping(TransformWorldToHClip(ApplyShadowBias(position, pixel.normal, toLight)));
    #elif defined(HECTON_MOTION_VECTORS)
        vertex.position = unity_MotionVectorsParams.x == 1 ? vertex.lastPosition : vertex.position; // 1 for a skin
        pixel.now = mul(_NonJitteredViewProjMatrix, float4(position, 1));
        pixel.before = mul(_PrevViewProjMatrix, float4(HectonMoved(vertex, UNITY_PREV_MATRIX_M, _LastTimeParameters.x), 1));
    #elif defined(HECTON_META)
        pixel.positionCS = UnityMetaVertexPosition(vertex.position, vertex.secondUV, vertex.secondUV);
        pixel.positionAndGlow.w = 1;
    #endif
    return pixel;
}

// Every pixel stage begins with this.
HectonPoint HectonArrive(HectonPixel pixel, float side)
{
    UNITY_SETUP_INSTANCE_ID(pixel);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(pixel);
    #if defined(LOD_FADE_CROSSFADE)
        LODFadeCrossFade(pixel.positionCS);
    #endif
    HectonPoint at;
    at.position = pixel.positionAndGlow.xyz;
    at.normal = pixel.normal * side; // the back of a blade is lit as its own side
    at.tangent = pixel.tangent;
    at.uvs = pixel.uvs;
    at.masks = pixel.masks;
    at.glow = pixel.positionAndGlow.w;
    return at;
}

#if defined(HECTON_FORWARD)
    half4 HectonPixelStage(HectonPixel pixel, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target
    {
        HectonPoint at = HectonArrive(pixel, IS_FRONT_VFACE(face, 1.0, -1.0));
        float3 normal;
        half translucency;
        SurfaceData surface = HectonSurface(at, normal, translucency);
        InputData seen = (InputData)0;
        seen.positionWS = at.position;
        seen.positionCS = pixel.positionCS;
        seen.normalWS = normal;
        seen.viewDirectionWS = GetWorldSpaceNormalizeViewDir(at.position);
        seen.shadowCoord = TransformWorldToShadowCoord(at.position);
        seen.vertexLighting = pixel.lightAndFog.xyz;
        seen.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(pixel.positionCS);
        #if !defined(LIGHTMAP_ON) && (defined(PROBE_VOLUMES_L1) || defined(PROBE_VOLUMES_L2))
            seen.bakedGI = SAMPLE_GI(pixel.ambient, GetAbsolutePositionWS(at.position), normal, seen.viewDirectionWS,
                pixel.positionCS.xy, pixel.probeOcclusion, seen.shadowMask);
        #else
            seen.bakedGI = SAMPLE_GI(pixel.lightmapUV, pixel.ambient, normal);
            seen.shadowMask = SAMPLE_SHADOWMASK(pixel.lightmapUV);
        #endif
        Light sun = GetMainLight(seen.shadowCoord);
        surface.emission += surface.albedo * translucency * saturate(-dot(normal, sun.direction)) * sun.color * sun.shadowAttenuation;
        half4 colour = UniversalFragmentPBR(seen, surface);
        colour.rgb = MixFog(colour.rgb, InitializeInputDataFog(float4(at.position, 1), pixel.lightAndFog.w));
        #if defined(_SURFACE_TYPE_TRANSPARENT)
            return colour;
        #else
            return half4(colour.rgb, OutputAlpha(colour.a, false));
        #endif
    }
#elif defined(HECTON_NORMALS)
    half4 HectonPixelStage(HectonPixel pixel, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target
    {
        float3 normal;
        half translucency;
        HectonSurface(HectonArrive(pixel, IS_FRONT_VFACE(face, 1.0, -1.0)), normal, translucency);
        #if defined(_GBUFFER_NORMALS_OCT)
            normal = PackFloat2To888(saturate(PackNormalOctQuadEncode(normal) * 0.5 + 0.5));
        #endif
        return half4(normal, 0);
    }
#elif defined(HECTON_META)
    half4 HectonPixelStage(HectonPixel pixel) : SV_Target
    {
        float3 normal;
        half translucency;
        SurfaceData surface = HectonSurface(HectonArrive(pixel, 1.0), normal, translucency);
        MetaInput baked = (MetaInput)0;
        baked.Albedo = surface.albedo * (1 - 0.75 * surface.metallic);
        baked.Emission = surface.emission;
        return UnityMetaFragment(baked);
    }
#else
    float4 HectonPixelStage(HectonPixel pixel) : SV_Target
    {
        HectonBase(HectonArrive(pixel, 1.0));
        #if defined(HECTON_MOTION_VECTORS)
            return float4(CalcNdcMotionVectorFromCsPositions(pixel.now, pixel.before), 0, 0);
        #else
            return pixel.positionCS.z;
        #endif
    }
#endif
