// The surfaces of the project's maps that are more than a lit image.

textures/brushfire/sky
{
	qer_editorimage env/brushfire/dusk_rt.jpg
	surfaceparm sky
	surfaceparm noimpact
	surfaceparm nolightmap
	q3map_sun 1 0.7 0.45 85 120 35
	q3map_lightRGB 0.6 0.62 1
	q3map_skylight 100 3
	skyParms env/brushfire/dusk - -
}

textures/brushfire/deck
{
	qer_editorimage textures/brushfire/deck.jpg
	surfaceparm metalsteps
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/deck.jpg
		blendFunc filter
	}
}

textures/brushfire/band_amber
{
	qer_editorimage textures/brushfire/band_amber.jpg
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/band_amber.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/band_amber_glow.jpg
		blendFunc add
	}
}

textures/brushfire/band_cyan
{
	qer_editorimage textures/brushfire/band_cyan.jpg
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/band_cyan.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/band_cyan_glow.jpg
		blendFunc add
	}
}

textures/brushfire/lamp_amber
{
	qer_editorimage textures/brushfire/lamp_amber.jpg
	q3map_lightimage textures/brushfire/lamp_amber_glow.jpg
	q3map_surfacelight 1500
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/lamp_amber.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/lamp_amber_glow.jpg
		blendFunc add
	}
}

textures/brushfire/lamp_cyan
{
	qer_editorimage textures/brushfire/lamp_cyan.jpg
	q3map_lightimage textures/brushfire/lamp_cyan_glow.jpg
	q3map_surfacelight 1500
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/lamp_cyan.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/lamp_cyan_glow.jpg
		blendFunc add
	}
}

textures/brushfire/banner
{
	qer_editorimage textures/brushfire/banner.jpg
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/banner.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/banner_glow.jpg
		blendFunc add
		rgbGen wave sin 0.9 0.1 0 0.5
	}
}

textures/brushfire/door
{
	qer_editorimage textures/brushfire/door.jpg
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/door.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/door_glow.jpg
		blendFunc add
	}
}

textures/brushfire/pad
{
	qer_editorimage textures/brushfire/pad.jpg
	surfaceparm nodamage
	surfaceparm metalsteps
	{
		map $lightmap
		rgbGen identity
	}
	{
		map textures/brushfire/pad.jpg
		blendFunc filter
	}
	{
		map textures/brushfire/pad_glow.jpg
		blendFunc add
		rgbGen wave inversesawtooth 0.55 0.45 0 1
	}
}

textures/brushfire/water
{
	qer_editorimage textures/brushfire/water.jpg
	qer_trans 0.5
	surfaceparm water
	surfaceparm nonsolid
	surfaceparm trans
	surfaceparm nolightmap
	cull none
	{
		map textures/brushfire/water.jpg
		blendFunc blend
		alphaGen const 0.6
		tcMod scale 0.4 0.4
		tcMod scroll 0.02 0.015
	}
	{
		map textures/brushfire/water.jpg
		blendFunc add
		rgbGen const ( 0.35 0.35 0.35 )
		tcMod scale -0.25 0.25
		tcMod scroll 0.015 -0.02
	}
}

textures/brushfire/lava
{
	qer_editorimage textures/brushfire/lava.jpg
	surfaceparm lava
	surfaceparm nonsolid
	surfaceparm trans
	surfaceparm noimpact
	surfaceparm nolightmap
	q3map_surfacelight 250
	cull none
	{
		map textures/brushfire/lava.jpg
		tcMod scale 0.3 0.3
		tcMod turb 0 0.05 0 0.1
		tcMod scroll 0.01 -0.02
	}
}

textures/brushfire/portal
{
	qer_editorimage textures/brushfire/portal.jpg
	surfaceparm nonsolid
	surfaceparm trans
	surfaceparm nolightmap
	surfaceparm nomarks
	cull none
	{
		map textures/brushfire/portal.jpg
		tcMod rotate 70
	}
	{
		map textures/brushfire/portal.jpg
		blendFunc add
		rgbGen wave sin 0.25 0.15 0 0.5
		tcMod rotate -40
	}
}

textures/brushfire/flame
{
	qer_editorimage textures/brushfire/lava.jpg
	surfaceparm trans
	surfaceparm nolightmap
	surfaceparm nomarks
	{
		map textures/brushfire/lava.jpg
		tcMod scale 0.5 0.25
		tcMod scroll 0 0.15
	}
	{
		map textures/brushfire/lava.jpg
		blendFunc add
		tcMod scale 0.3 0.15
		tcMod scroll 0.05 0.2
	}
}
