<Actor type="Hill">
  <PhysicsComponent Shape="Trigger">
    <RigidBodyTransform Scale="192 192 128"/>
  </PhysicsComponent>
  <SphereRenderComponent Radius="96" Color="#ffd04030" Material.type="transparent"/>
  <LightRenderComponent Color="#ffd040" Radius="300"/>
  <ParticleEffectRenderComponent Rate="60" Speed="70" Gravity="-60" Life="1.5s" Size="3" Color="#ffd040"/>
</Actor>
