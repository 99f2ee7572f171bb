// The water between the eye and all that has been drawn, and what drifts in it. HectonWater draws it, with no mesh.
Shader "Hecton/Water"
{
    Properties
    {
        [HideInInspector] _Part("", Float) = 0
        [HideInInspector] _SrcBlend("", Float) = 1
        [HideInInspector] _DstBlend("", Float) = 0
        [HideInInspector] _ZTest("", Float) = 8
        [NoScaleOffset] _Waves("Waves", 2D) = "linearGrey" {}
        [NoScaleOffset] _Caustics("Caustics", 2DArray) = "" {}
    }

    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal": "17.0" }
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "RenderPipeline" = "UniversalPipeline" }

        Pass
        {
            Blend [_SrcBlend] [_DstBlend], Zero One
            ZTest [_ZTest]
            ZWrite Off
            Cull Off

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonQuad
            #pragma fragment HectonShade
            #pragma multi_compile_instancing
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"

            float _Part; // 0 dims the picture and 1 adds the water's own light; then specks, bubbles and smoke
            float4 _Sea, _Sun, _Origin, _Tint;
            TEXTURE2D(_Waves); SAMPLER(sampler_Waves);
            TEXTURE2D_ARRAY(_Caustics); SAMPLER(sampler_Caustics);

            // The formulas are those of Godot's scene, in GLSL's words and Hecton's space.
            #define MIRRORED(v) ((v) * float3(-1, 1, 1))
            #define vec2 float2
            #define vec3 float3
            #define vec4 float4
            #define uvec3 uint3
            #define mix lerp
            #define fract frac
            #define surface_y _Sea.x
            #define murk _Sea.y
            #define biome_tint _Tint.rgb
            #define dusk _Sea.z
            #define far_m _Sea.w
            #define toward_sun MIRRORED(_Sun.xyz)
            #define shaft_steps int(_Sun.w)
            #define WAVES(uv, blur) _Waves.SampleLevel(sampler_Waves, uv, blur)
            #define CAUSTICS(uv, frame, blur) _Caustics.SampleLevel(sampler_Caustics, float3(uv, frame), blur).r
            #include "HectonSea.hlsl"
            #include "HectonDrift.hlsl"

            struct HectonCorner
            {
                uint number : SV_VertexID;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct HectonPixel
            {
                float4 positionCS : SV_POSITION;
                float4 cornerAgeShown : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            HectonPixel HectonQuad(HectonCorner vertex)
            {
                HectonPixel pixel = (HectonPixel)0;
                UNITY_SETUP_INSTANCE_ID(vertex);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(pixel);
                uint quad = vertex.number / 6, which = vertex.number % 6;
                float2 corner = float2((0x16u >> which) & 1, (0x34u >> which) & 1) * 2 - 1;
                float3 eye = MIRRORED(GetCameraPositionWS());
                float age = 0, radius = 0, shown = 0;
                float3 at = MIRRORED(_Origin.xyz);
                if (_Part < 2.5) at = speck(quad, eye, surface_y, _TimeParameters.x, radius, shown);
                else at += plume(quad, _Origin.w, _Part > 3.5, distance(at, eye), _TimeParameters.x, age, radius, shown);
                float3 seen = TransformWorldToView(MIRRORED(at)) + float3(corner * radius, 0);
                pixel.positionCS = _Part < 1.5 ? float4(corner, 0.5, 1) : TransformWViewToHClip(seen);
                pixel.cornerAgeShown = float4(corner, age, shown);
                return pixel;
            }

            float4 HectonShade(HectonPixel pixel) : SV_Target
            {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(pixel);
                float2 uv = GetNormalizedScreenSpaceUV(pixel.positionCS), corner = pixel.cornerAgeShown.xy;
                float depth = SampleSceneDepth(uv);
                #if UNITY_REVERSED_Z
                    bool isEmpty = depth <= 0;
                #else
                    bool isEmpty = depth >= 1;
                    depth = lerp(UNITY_NEAR_CLIP_VALUE, 1, depth);
                #endif
                float3 eye = MIRRORED(GetCameraPositionWS()), hit = MIRRORED(ComputeWorldSpacePosition(uv, depth, UNITY_MATRIX_I_VP));
                float3 facing = cross(ddx(hit), ddy(hit)), light = daylight(eye.y), kept, added;
                if (_Part > 2.5)
                {
                    float4 drop = plume_colour(corner, pixel.cornerAgeShown.z, _Part > 3.5, light);
                    return float4(drop.rgb, 1) * drop.a * pixel.cornerAgeShown.w;
                }
                if (_Part > 1.5) return float4(speck_colour(corner, light) * pixel.cornerAgeShown.w, 0);
                float dappled;
                veil(eye, hit, isEmpty, facing, _TimeParameters.x, kept, added, dappled);
                return float4((_Part < 0.5 ? kept * dappled : added) * vignette(uv), 0);
            }
            ENDHLSL
        }
    }
}
