<Actor type="Sentry">
  <PhysicsComponent Shape="Box" Blocks="shots">
    <RigidBodyTransform Scale="24 24 24"/>
  </PhysicsComponent>
  <MotionComponent gravity="800" mask="item" radius="12" bounce="0.2" rest_speed="80"/>
  <SphereRenderComponent Radius="9" Texture="textures/brushfire/ribs" Color="#b0ffb0"/>
  <Health initial="80" maximum="80" wound_effect="base:effects/pellet_impact" death_effect="base:effects/grenade_explosion"/>
  <Sentry gun="gun"/>
</Actor>
