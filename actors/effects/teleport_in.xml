<Actor type="Effect">
  <EffectComponent Life="500ms"/>
  <ParticleEffectRenderComponent Count="40" Speed="90" Gravity="-120" Drag="2" Life="600ms" Size="2.5" Color="#90c0ff"/>
  <LightRenderComponent Color="#6090ff" Radius="160"/>
  <AudioComponent Sound="sound/world/telein.wav"/>
</Actor>
