<!-- The fire of Quake's torches. Their light is baked. -->
<Actor type="Prop" classname="light_flame_small_yellow light_flame_small_white light_torch_small_walltorch">
  <ParticleEffectRenderComponent Texture="gfx/brushfire/fire.png" Rate="14" Life="550ms" Speed="6" Gravity="-110"
                                 Size="16" Grow="0.4"/>
</Actor>
