// URP's lighting with sway, a pulsing glow and swimming, all read from the vertex colours.
// It also has tiling layers, and what packed models need and Lit lacks: a place for each map, a tint, finishes, no light.
Shader "Hecton/Motion"
{
    Properties
    {
        _SwayMetres("Sway (m)", Float) = 0
        _Pulse("Glow pulse", Range(0, 1)) = 0
        _SwimMetres("Swim amplitude (m)", Float) = 0
        _SwimWavelength("Swim wavelength (m)", Float) = 1
        _SwimHertz("Swim strokes a second", Float) = 1

        [MainTexture][NoScaleOffset] _BaseMap("Base colour", 2D) = "white" {}
        [MainColor] _BaseColor("Tint", Color) = (1, 1, 1, 1)
        [Normal][NoScaleOffset] _BumpMap("Normal", 2D) = "bump" {}
        _BumpScale("Normal strength", Float) = 1
        [NoScaleOffset] _MetallicGlossMap("Metal and smoothness", 2D) = "white" {}
        _Smoothness("Smoothness", Range(0, 1)) = 1
        [NoScaleOffset] _OcclusionMap("Occlusion", 2D) = "white" {}
        _OcclusionStrength("Occlusion strength", Range(0, 1)) = 1
        [NoScaleOffset] _EmissionMap("Emission", 2D) = "white" {}
        [HDR] _EmissionColor("Emission colour", Color) = (0, 0, 0, 1)
        _Metallic("Metal, where there is no map", Range(0, 1)) = 0
        _Cutoff("Alpha cutoff", Range(0, 1)) = 0.5
        _ClearCoatMask("Varnish", Range(0, 1)) = 0
        _ClearCoatSmoothness("Varnish smoothness", Range(0, 1)) = 1
        [ToggleUI] _Tinted("Tint by the vertex colour", Float) = 0
        [ToggleUI] _Unlit("Unlit", Float) = 0
        [ToggleUI] _ByMesh("Sway and swim are in the mesh's fourth UV set", Float) = 0
        _Reflectance("Reflectance", Range(0, 1)) = 0.04
        _Sheen("Sheen", Range(0, 1)) = 0
        _Clearness("Clearness, where its map is white", Range(0, 1)) = 0
        [NoScaleOffset] _CoatMap("Coat", 2D) = "white" {}
        [NoScaleOffset] _CoatRoughnessMap("CoatRoughness", 2D) = "white" {}
        [NoScaleOffset] _ShineMap("Shine", 2D) = "white" {}
        [NoScaleOffset] _ShineColourMap("ShineColour", 2D) = "white" {}
        [NoScaleOffset] _SheenMap("Sheen", 2D) = "white" {}
        [NoScaleOffset] _ClearnessMap("Clearness", 2D) = "white" {}
        _Layers("Tiling layers", Float) = 1
        [Enum(UV, 0, Object, 1, World, 2)] _Projection("Laid by", Float) = 1
        [NoScaleOffset] _Grain0("Grain 0", 2D) = "linearGrey" {}
        [NoScaleOffset] _Relief0("Relief 0", 2D) = "linearGrey" {}
        _LayerColour0("Linear colour 0", Vector) = (1, 1, 1, 1)
        _LayerFigures0("Span, depth, raggedness, translucency 0", Vector) = (1, 1, 0, 0)
        [NoScaleOffset] _Grain1("Grain 1", 2D) = "linearGrey" {}
        [NoScaleOffset] _Relief1("Relief 1", 2D) = "linearGrey" {}
        _LayerColour1("Linear colour 1", Vector) = (1, 1, 1, 1)
        _LayerFigures1("Span, depth, raggedness, translucency 1", Vector) = (1, 1, 0, 0)
        [NoScaleOffset] _Grain2("Grain 2", 2D) = "linearGrey" {}
        [NoScaleOffset] _Relief2("Relief 2", 2D) = "linearGrey" {}
        _LayerColour2("Linear colour 2", Vector) = (1, 1, 1, 1)
        _LayerFigures2("Span, depth, raggedness, translucency 2", Vector) = (1, 1, 0, 0)
        [NoScaleOffset] _Grain3("Grain 3", 2D) = "linearGrey" {}
        [NoScaleOffset] _Relief3("Relief 3", 2D) = "linearGrey" {}
        _LayerColour3("Linear colour 3", Vector) = (1, 1, 1, 1)
        _LayerFigures3("Span, depth, raggedness, translucency 3", Vector) = (1, 1, 0, 0)
        [Enum(UnityEngine.Rendering.CullMode)] _Cull("Cull", Float) = 2

        [HideInInspector] _AlphaToMask("", Float) = 0
        [HideInInspector] _SrcBlend("", Float) = 1
        [HideInInspector] _DstBlend("", Float) = 0
        [HideInInspector] _SrcBlendAlpha("", Float) = 1
        [HideInInspector] _DstBlendAlpha("", Float) = 0
        [HideInInspector] _ZWrite("", Float) = 1
        [HideInInspector] _CoatU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _CoatV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _CoatRoughnessU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _CoatRoughnessV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _ShineU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _ShineV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _ShineColourU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _ShineColourV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _SheenU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _SheenV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _ClearnessU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _ClearnessV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _BaseU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _BaseV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _BumpU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _BumpV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _MaskU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _MaskV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _OcclusionU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _OcclusionV("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _EmissionU("", Vector) = (1, 0, 0, 0)
        [HideInInspector] _EmissionV("", Vector) = (0, 1, 0, 0)
    }

    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal": "17.0" }
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" "DisableBatching" = "True" }
        Cull [_Cull]

        // The "Only" passes are drawn by the deferred renderer as well as the forward ones.
        Pass
        {
            Name "Forward"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha] [_DstBlendAlpha]
            ZWrite [_ZWrite]
            AlphaToMask [_AlphaToMask]

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma multi_compile_instancing
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma shader_feature_local_fragment _NORMALMAP
            #pragma shader_feature_local_fragment _HECTON_LAYERS
            #pragma shader_feature_local_fragment _CLEARCOAT
            #pragma shader_feature_local_fragment _HECTON_FINISH
            #pragma shader_feature_local_fragment _SPECULAR_SETUP
            #pragma shader_feature_local_fragment _SURFACE_TYPE_TRANSPARENT
            #pragma shader_feature_local_fragment _SPECULARHIGHLIGHTS_OFF
            #pragma shader_feature_local_fragment _EMISSION
            #pragma shader_feature_local_fragment _METALLICSPECGLOSSMAP
            #pragma shader_feature_local_fragment _OCCLUSIONMAP
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            #pragma multi_compile _ EVALUATE_SH_MIXED EVALUATE_SH_VERTEX
            #pragma multi_compile _ _LIGHT_LAYERS
            #pragma multi_compile _ LIGHTMAP_ON
            #pragma multi_compile _ DIRLIGHTMAP_COMBINED
            #pragma multi_compile _ LIGHTMAP_SHADOW_MIXING
            #pragma multi_compile _ SHADOWS_SHADOWMASK
            #pragma multi_compile _ USE_LEGACY_LIGHTMAPS
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_BOX_PROJECTION
            #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
            #pragma multi_compile_fragment _ _LIGHT_COOKIES
            #if UNITY_VERSION >= 60010000
                #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
                #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
                #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Fog.hlsl"
            #else
                #pragma multi_compile _ _FORWARD_PLUS
                #pragma multi_compile_fog
            #endif
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/ProbeVolumeVariants.hlsl"
            #pragma instancing_options renderinglayer
            #define HECTON_FORWARD
            #include "HectonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma multi_compile_instancing
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #define HECTON_SHADOW
            #include "HectonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma multi_compile_instancing
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #include "HectonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma multi_compile_instancing
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma shader_feature_local_fragment _NORMALMAP
            #pragma shader_feature_local_fragment _HECTON_LAYERS
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #define HECTON_NORMALS
            #include "HectonPasses.hlsl"
            ENDHLSL
        }

        // Where a material leaves this pass on, it is drawn even for an object that stands still.
        Pass
        {
            Name "MotionVectors"
            Tags { "LightMode" = "MotionVectors" }
            ColorMask RG

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma multi_compile_instancing
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #define HECTON_MOTION_VECTORS
            #include "HectonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "Meta"
            Tags { "LightMode" = "Meta" }
            Cull Off

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex HectonVertexStage
            #pragma fragment HectonPixelStage
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma shader_feature_local_fragment _HECTON_LAYERS
            #pragma shader_feature_local_fragment _EMISSION
            #pragma shader_feature_local_fragment _METALLICSPECGLOSSMAP
            #define HECTON_META
            #include "HectonPasses.hlsl"
            ENDHLSL
        }
    }

    // Without URP, this is all that there is.
    SubShader { Pass { } }
}
