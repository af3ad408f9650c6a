// Effects, under the names that Quake III gives them, so that a mounted game's own take their place.

rocketExplosion
{
	cull none
	{
		clampMap gfx/brushfire/fire.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate 40
	}
	{
		clampMap gfx/brushfire/fire.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate -70
	}
	{
		clampMap gfx/brushfire/shock.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen wave inversesawtooth 0 0.35 0 1.2
		alphaGen vertex
	}
}

grenadeExplosion
{
	cull none
	{
		clampMap gfx/brushfire/fire.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate 40
	}
	{
		clampMap gfx/brushfire/fire.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate -70
	}
	{
		clampMap gfx/brushfire/shock.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen wave inversesawtooth 0 0.35 0 1.2
		alphaGen vertex
	}
}

bfgExplosion
{
	cull none
	{
		clampMap gfx/brushfire/fire_green.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate 40
	}
	{
		clampMap gfx/brushfire/fire_green.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod rotate -70
	}
	{
		clampMap gfx/brushfire/shock.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen wave inversesawtooth 0 0.35 0 1.2
		alphaGen vertex
	}
}

smokePuff
{
	cull none
	{
		clampMap gfx/brushfire/smoke.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

bloodTrail
{
	cull none
	{
		clampMap gfx/brushfire/embers.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
	}
}

waterBubble
{
	cull none
	{
		clampMap gfx/brushfire/bubble.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
	}
}

sprites/plasma1
{
	cull none
	{
		clampMap gfx/brushfire/plasma.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
	}
}

railCore
{
	cull none
	{
		map gfx/brushfire/rail.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
	}
}

lightningBolt
{
	cull none
	{
		map gfx/brushfire/lightning.png
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen vertex
		alphaGen vertex
		tcMod scroll -5.3 0
	}
}

bloodMark
{
	polygonOffset
	{
		clampMap gfx/brushfire/scorch.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

gfx/damage/bullet_mrk
{
	polygonOffset
	{
		clampMap gfx/brushfire/hole.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

gfx/damage/burn_med_mrk
{
	polygonOffset
	{
		clampMap gfx/brushfire/scorch.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

gfx/damage/hole_lg_mrk
{
	polygonOffset
	{
		clampMap gfx/brushfire/hole.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

gfx/damage/plasma_mrk
{
	polygonOffset
	{
		clampMap gfx/brushfire/sear.png
		blendFunc blend
		rgbGen vertex
		alphaGen vertex
	}
}

powerups/quad
{
	deformVertexes wave 100 sin 0.6 0 0 0
	{
		map gfx/brushfire/energy.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.15 0.3 1 )
		tcMod scroll 0.6 0.2
	}
}

powerups/battleSuit
{
	deformVertexes wave 100 sin 0.6 0 0 0
	{
		map gfx/brushfire/energy.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.9 0.65 0.1 )
		tcMod scroll 0.6 0.2
	}
}

powerups/regen
{
	deformVertexes wave 100 sin 0.6 0 0 0
	{
		map gfx/brushfire/energy.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.8 0.1 0.1 )
		tcMod scroll 0.6 0.2
	}
}

powerups/invisibility
{
	{
		map gfx/brushfire/energy.png
		tcGen environment
		blendFunc add
		rgbGen const ( 0.1 0.12 0.14 )
		tcMod scroll 0.6 0.2
	}
}
