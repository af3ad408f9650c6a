<Actor type="Effect" abstract="true">
  <EffectComponent Life="50ms"/>
  <LightRenderComponent Radius="200"/>
</Actor>
