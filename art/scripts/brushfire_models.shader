// Models are painted from one palette. Each skin has its own copy, with another team colour.

models/brushfire/default
{
	{
		map models/brushfire/default.png
		rgbGen lightingDiffuse
	}
	{
		map models/brushfire/default_glow.png
		blendFunc add
	}
	{
		map gfx/brushfire/sheen.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.14 0.14 0.16 )
	}
}

models/brushfire/red
{
	{
		map models/brushfire/red.png
		rgbGen lightingDiffuse
	}
	{
		map models/brushfire/red_glow.png
		blendFunc add
	}
	{
		map gfx/brushfire/sheen.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.14 0.14 0.16 )
	}
}

models/brushfire/blue
{
	{
		map models/brushfire/blue.png
		rgbGen lightingDiffuse
	}
	{
		map models/brushfire/blue_glow.png
		blendFunc add
	}
	{
		map gfx/brushfire/sheen.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.14 0.14 0.16 )
	}
}

models/brushfire/bubble
{
	{
		map gfx/brushfire/sheen.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.3 0.36 0.42 )
	}
}

models/brushfire/flash_warm
{
	cull none
	{
		clampMap gfx/brushfire/flash_warm.png
		blendFunc GL_SRC_ALPHA GL_ONE
	}
}

models/brushfire/flash_cold
{
	cull none
	{
		clampMap gfx/brushfire/flash_cold.png
		blendFunc GL_SRC_ALPHA GL_ONE
	}
}

models/brushfire/flash_green
{
	cull none
	{
		clampMap gfx/brushfire/flash_green.png
		blendFunc GL_SRC_ALPHA GL_ONE
	}
}
