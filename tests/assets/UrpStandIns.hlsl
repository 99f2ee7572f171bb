// What Hecton's shaders call in URP 17's shader library, with its signatures and no meaning. It proves nothing of URP itself.
#ifndef URP_STAND_INS
#define URP_STAND_INS
cbuffer Engine
{
    float4 _TimeParameters, _LastTimeParameters, unity_MotionVectorsParams, _ProjectionParams;
    float4x4 UNITY_MATRIX_M, UNITY_PREV_MATRIX_M, UNITY_MATRIX_V, UNITY_MATRIX_I_VP, _NonJitteredViewProjMatrix, _PrevViewProjMatrix;
};
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(map, state, uv) map.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(map, state, uv, lod) map.SampleLevel(state, uv, lod)
#define SAMPLE_TEXTURE2D_GRAD(map, state, uv, dx, dy) map.SampleGrad(state, uv, dx, dy)
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE 1.0
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define DECLARE_LIGHTMAP_OR_SH(uv, sh, index) half3 sh : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, placement, to)
#define OUTPUT_SH4(position, normal, view, to, occlusion) to.xyz = normal
#define SAMPLE_GI(uv, sh, normal) sh
#define SAMPLE_SHADOWMASK(uv) half4(1, 1, 1, 1)
struct SurfaceData { half3 albedo, specular, normalTS, emission; half metallic, smoothness, occlusion, alpha, clearCoatMask, clearCoatSmoothness; };
struct InputData
{
    float3 positionWS, normalWS; float4 positionCS, shadowCoord; float2 normalizedScreenSpaceUV;
    half3 viewDirectionWS, vertexLighting, bakedGI; half4 shadowMask;
};
struct MetaInput { float3 Albedo, Emission; };
struct Light { half3 direction, color; float distanceAttenuation; half shadowAttenuation; };
Light GetMainLight(float4 shadowCoord) { return (Light)0; }
float3 GetCameraPositionWS() { return UNITY_MATRIX_V[3].xyz; }
float3 TransformObjectToWorld(float3 positionOS) { return positionOS; }
float4 TransformWorldToHClip(float3 positionWS) { return positionWS.xyzz; }
float3 TransformWorldToView(float3 positionWS) { return positionWS; }
float4 TransformWViewToHClip(float3 positionVS) { return positionVS.xyzz; }
float3 TransformObjectToWorldNormal(float3 normalOS) { return normalOS; }
float3 TransformObjectToWorldDir(float3 dirOS) { return dirOS; }
float4 TransformWorldToShadowCoord(float3 positionWS) { return positionWS.xyzz; }
float GetOddNegativeScale() { return 1; }
float3 SafeNormalize(float3 inVec) { return inVec; }
half3 GetWorldSpaceNormalizeViewDir(float3 positionWS) { return positionWS; }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy; }
float SampleSceneDepth(float2 uv) { return uv.x; }
float3 ComputeWorldSpacePosition(float2 positionNDC, float deviceDepth, float4x4 invViewProjMatrix) { return deviceDepth; }
half AlphaDiscard(half alpha, half cutoff) { return alpha - cutoff; }
half OutputAlpha(half alpha, bool isTransparent) { return alpha; }
half LerpWhiteTo(half b, half t) { return b * t; }
half3 UnpackNormal(half4 packedNormal) { return packedNormal.xyz; }
half3 UnpackNormalScale(half4 packedNormal, half bumpScale) { return packedNormal.xyz * bumpScale; }
half3 BlendNormalRNM(half3 n1, half3 n2) { return n1 + n2; }
half3 VertexLighting(float3 positionWS, half3 normalWS) { return normalWS; }
half ComputeFogFactor(float zPositionCS) { return zPositionCS; }
half InitializeInputDataFog(float4 positionWS, half vertFogFactor) { return vertFogFactor; }
half3 MixFog(half3 fragColor, half fogFactor) { return fragColor; }
half4 UniversalFragmentPBR(InputData inputData, SurfaceData surfaceData) { return half4(surfaceData.albedo, surfaceData.alpha); }
float3 ApplyShadowBias(float3 positionWS, float3 normalWS, float3 lightDirection) { return positionWS + lightDirection; }
float4 ApplyShadowClamping(float4 positionCS) { return positionCS; }
float2 CalcNdcMotionVectorFromCsPositions(float4 posCS, float4 prevPosCS) { return posCS.xy - prevPosCS.xy; }
float4 UnityMetaVertexPosition(float3 vertex, float2 uv1, float2 uv2) { return vertex.xyzz; }
half4 UnityMetaFragment(MetaInput IN) { return IN.Albedo.xyzz; }
#endif
