<!-- Change a number and save while you play. -->
<Actor>
  <PhysicsComponent Shape="Trigger" RigidBodyTransform.Scale="48 48 48"/>
  <BoxRenderComponent Size="48 48 48" Color="#40ff8060" Material.type="transparent"/>
  <LightRenderComponent Color="#40ff80" Radius="160"/>
  <Catapult speed="600" cooldown="500ms"/>
</Actor>
