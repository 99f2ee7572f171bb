// Each pass moves the vertex and then hands it to URP's own Lit code, so that lighting follows the project's URP version.
#include "Packages/com.unity.render-pipelines.universal/Shaders/LitInput.hlsl"
#include "HectonMotion.hlsl"

float _SwayMetres, _Pulse, _SwimMetres, _SwimWavelength, _SwimHertz;

UNITY_INSTANCING_BUFFER_START(Hecton)
    UNITY_DEFINE_INSTANCED_PROP(float, _SwimPhase)
UNITY_INSTANCING_BUFFER_END(Hecton)

float3 HectonPivot() { return TransformObjectToWorld(float3(0, 0, 0)); }

float3 HectonMoved(float3 position, float4 masks)
{
    float beats = _SwimHertz * _Time.y + UNITY_ACCESS_INSTANCED_PROP(Hecton, _SwimPhase);
    position.x += HectonSwim(masks, position.z, _SwimMetres, _SwimWavelength, beats);
    float3 push = HectonSway(masks, HectonPivot(), position.y, _SwayMetres, _Time.y);
    return position + length(push) * TransformWorldToObjectDir(push + float3(1e-6, 0, 0));
}

#if defined(HECTON_FORWARD)
    static float hectonBrightness = 1.0;

    #if defined(_HECTON_SURFACE)
        float4 _BaseU, _BaseV, _BumpU, _BumpV, _MaskU, _MaskV, _OcclusionU, _OcclusionV, _EmissionU, _EmissionV;
        float _Tinted, _Unlit;
        static float4 hectonUVs;
        static half4 hectonTint;

        // Two rows of a matrix. The first one's w chooses the set of UVs.
        float2 HectonPlace(float4 u, float4 v)
        {
            float3 uv = float3(u.w > 0.5 ? hectonUVs.zw : hectonUVs.xy, 1);
            return float2(dot(u.xyz, uv), dot(v.xyz, uv));
        }

        void HectonSurface(float2 uv, out SurfaceData surface)
        {
            half4 base = SampleAlbedoAlpha(HectonPlace(_BaseU, _BaseV), TEXTURE2D_ARGS(_BaseMap, sampler_BaseMap));
            base *= _BaseColor * (_Tinted > 0.5 ? hectonTint : half4(1, 1, 1, 1));
            half4 mask = SampleMetallicSpecGloss(HectonPlace(_MaskU, _MaskV), base.a);
            surface = (SurfaceData)0;
            surface.alpha = AlphaDiscard(base.a, _Cutoff);
            surface.albedo = base.rgb;
            surface.metallic = mask.r;
            surface.smoothness = mask.a;
            surface.normalTS = SampleNormal(HectonPlace(_BumpU, _BumpV), TEXTURE2D_ARGS(_BumpMap, sampler_BumpMap), _BumpScale);
            surface.occlusion = SampleOcclusion(HectonPlace(_OcclusionU, _OcclusionV));
            surface.emission = hectonBrightness * SampleEmission(
                HectonPlace(_EmissionU, _EmissionV), _EmissionColor.rgb, TEXTURE2D_ARGS(_EmissionMap, sampler_EmissionMap));
            surface.clearCoatMask = _ClearCoatMask;
            surface.clearCoatSmoothness = _ClearCoatSmoothness;
            if (_Unlit > 0.5) // black metal that nothing reaches gives back no light
            {
                surface.emission = base.rgb;
                surface.albedo = 0;
                surface.metallic = 1;
                surface.occlusion = 0;
            }
        }
    #else
        void HectonSurface(float2 uv, out SurfaceData surface)
        {
            InitializeStandardLitSurfaceData(uv, surface);
            surface.emission *= hectonBrightness;
        }
    #endif

    #define InitializeStandardLitSurfaceData HectonSurface
    #include "Packages/com.unity.render-pipelines.universal/Shaders/LitForwardPass.hlsl"

    struct HectonVaryings
    {
        #if defined(_HECTON_SURFACE)
            float4 uvs : TEXCOORD12;
            half4 tint : TEXCOORD13;
        #endif
        float brightness : TEXCOORD14;
        Varyings inner;
    };

    HectonVaryings HectonVertex(float4 masks : COLOR, Attributes input)
    {
        UNITY_SETUP_INSTANCE_ID(input);
        input.positionOS.xyz = HectonMoved(input.positionOS.xyz, masks);
        HectonVaryings output;
        output.brightness = HectonPulse(masks, HectonPivot(), _Pulse, _Time.y);
        #if defined(_HECTON_SURFACE)
            output.uvs = float4(input.texcoord, input.staticLightmapUV);
            output.tint = masks;
        #endif
        output.inner = LitPassVertex(input);
        return output;
    }

    half4 HectonFragment(HectonVaryings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target0
    {
        hectonBrightness = input.brightness;
        #if defined(_HECTON_SURFACE)
            hectonUVs = input.uvs;
            hectonTint = input.tint;
        #endif
        input.inner.normalWS *= IS_FRONT_VFACE(face, 1.0, -1.0); // the back of a blade is lit as its own side
        half4 colour;
        LitPassFragment(input.inner, colour);
        return colour;
    }
#else
    #if defined(HECTON_SHADOW)
        #include "Packages/com.unity.render-pipelines.universal/Shaders/ShadowCasterPass.hlsl"
        #define HECTON_POSITION positionOS
        #define HECTON_VERTEX ShadowPassVertex
    #elif defined(HECTON_DEPTH)
        #include "Packages/com.unity.render-pipelines.universal/Shaders/DepthOnlyPass.hlsl"
        #define HECTON_POSITION position
        #define HECTON_VERTEX DepthOnlyVertex
    #else
        #include "Packages/com.unity.render-pipelines.universal/Shaders/LitDepthNormalsPass.hlsl"
        #define HECTON_POSITION positionOS
        #define HECTON_VERTEX DepthNormalsVertex
    #endif

    Varyings HectonVertex(float4 masks : COLOR, Attributes input)
    {
        UNITY_SETUP_INSTANCE_ID(input);
        input.HECTON_POSITION.xyz = HectonMoved(input.HECTON_POSITION.xyz, masks);
        return HECTON_VERTEX(input);
    }
#endif
