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

    void HectonSurface(float2 uv, out SurfaceData surface)
    {
        InitializeStandardLitSurfaceData(uv, surface);
        surface.emission *= hectonBrightness;
    }

    #define InitializeStandardLitSurfaceData HectonSurface
    #include "Packages/com.unity.render-pipelines.universal/Shaders/LitForwardPass.hlsl"

    struct HectonVaryings
    {
        float brightness : TEXCOORD14;
        Varyings inner;
    };

    HectonVaryings HectonVertex(float4 masks : COLOR, Attributes input)
    {
        UNITY_SETUP_INSTANCE_ID(input);
        input.positionOS.xyz = HectonMoved(input.positionOS.xyz, masks);
        HectonVaryings output;
        output.brightness = HectonPulse(masks, HectonPivot(), _Pulse, _Time.y);
        output.inner = LitPassVertex(input);
        return output;
    }

    half4 HectonFragment(HectonVaryings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target0
    {
        hectonBrightness = input.brightness;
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
