<Actor type="Trigger" resource="actors\pad.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <PushTrigger target="ledge">
    <Trigger code="1"/>
  </PushTrigger>
</Actor>
